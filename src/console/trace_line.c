#include "console/trace_line.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "debug/values/evaluation_stack.h"
#include "format/pe/overwriting.h"
#include "host/deployment.h"
#include "os/inputs.h"
#include "os/real_path.h"
#include "syntax/literal.h"

enum {
    STACK_COLUMN = 56
};

/* One instruction that is about to run. */
typedef struct Entry {
    Context context;
    Span method;
    const IlLine *line;
    const Children *slots; /* Null where they are not known. */
} Entry;

/* The trace starts before the program has read all its files, so those go by their kinds. */
static bool check_not_of_program(const TraceOptions *options, Error *error)
{
    const char *output = options->output;
    inputs_add(options->target.path);
    for (const char *const *argument = options->target.arguments; *argument; argument++)
        inputs_add(*argument);
    if (!inputs_check_output(output, error) || !check_text_may_replace(output, error))
        return false;
    CLEANUP(arena_deinit) Arena arena = {0};
    Span path = span_of(path_absolute(&arena, output));
    bool is_for_host =
        span_ends_with(path, SPAN(RUNTIME_CONFIG)) || span_ends_with(path, SPAN(DEPENDENCIES));
    return !is_for_host || !file_exists(output) ||
           FAIL(error, "cannot write %s: that would replace a program's settings by text", output);
}

/* A file that is there is emptied only once the program has started. */
bool trace_writer_init(TraceWriter *writer, const TraceOptions *options, Error *error)
{
    *writer = (TraceWriter){.options = options};
    if (options->output && strcmp(options->output, STANDARD_STREAM) != 0 &&
        !check_not_of_program(options, error))
        return false;
    writer->stream = !options->output                                ? stderr
                     : strcmp(options->output, STANDARD_STREAM) == 0 ? stdout
                                                                     : fopen(options->output, "ae");
    return writer->stream || FAIL(error, "cannot write %s: %s", options->output, strerror(errno));
}

static bool has_own_stream(const TraceWriter *writer)
{
    return writer->stream && writer->stream != stderr && writer->stream != stdout;
}

void trace_writer_deinit(TraceWriter *writer)
{
    if (has_own_stream(writer))
        fclose(writer->stream);
    disassembly_deinit(&writer->disassembly);
}

/* A pipe or a device has nothing to lose, and refuses. */
static void drop_earlier_contents(TraceWriter *writer)
{
    if (!writer->count && has_own_stream(writer) && ftruncate(fileno(writer->stream), 0) != 0 &&
        errno != EINVAL)
        writer->failure = errno;
}

bool trace_writer_is_done(const TraceWriter *writer)
{
    return writer->failure || (writer->options->limit && writer->count >= writer->options->limit);
}

bool trace_writer_finish(TraceWriter *writer, Error *error)
{
    drop_earlier_contents(writer);
    return !writer->failure || FAIL(error, "cannot write the trace: %s", strerror(writer->failure));
}

static void spell_text(Buffer *line, const Entry *entry, unsigned thread)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (thread != 1)
        buffer_format(&text, "[thread %u] ", thread);
    buffer_format(&text, "%.*s+%-*.*s  //", SPAN_ARGS(entry->method),
                  STACK_COLUMN - (int)MINIMUM(entry->method.size, STACK_COLUMN),
                  SPAN_ARGS(entry->line->text));
    buffer_text(&text, entry->slots ? " [" : " unknown");
    for (size_t i = 0; entry->slots && i < entry->slots->count; i++) {
        buffer_text(&text, i ? ", " : "");
        slot_spell(&entry->context, &text, &entry->slots->items[i], DETAIL_ROW);
    }
    buffer_text(&text, entry->slots ? "]" : "");
    spell_comment(line, buffer_span(&text));
}

static json_t *describe_stack(const Entry *entry)
{
    if (!entry->slots)
        return json_null();
    json_t *stack = json_array();
    VECTOR_EACH (slot, entry->slots) {
        CLEANUP(buffer_deinit) Buffer type = {0}, value = {0};
        slot_spell_type(&type, slot);
        child_spell(&entry->context, &value, slot, (ValueStyle){.detail = DETAIL_NORMAL});
        json_t *described = json_add_object(stack);
        json_put_text(described, "type", buffer_span(&type));
        json_put_text(described, "value", buffer_span(&value));
    }
    return stack;
}

static void spell_json(Buffer *line, const Entry *entry, unsigned thread)
{
    Place place = entry->context.frame->place;
    place.offset = entry->line->offset;
    Span text = entry->line->text, mnemonic = entry->line->mnemonic;
    Span operand = span_trim(span_skip(text, span_search(text, mnemonic) + mnemonic.size));
    json_t *object = json_object();
    json_put_number(object, "thread", thread);
    json_put_text(object, "method", entry->method);
    json_put_number(object, "offset", place.offset);
    json_put_text(object, "opcode", mnemonic);
    if (operand.size)
        json_put_text(object, "operand", operand);
    json_put(object, "stack", describe_stack(entry));
    SourceLine source = place_line(place);
    if (source.line) {
        json_put_text(object, "file", debug_module_document_path(source.module, source.document));
        json_put_number(object, "line", source.line);
    }
    char *written = json_dumps(object, JSON_ENSURE_ASCII);
    buffer_text(line, written ? written : "");
    free(written);
    json_decref(object);
}

static void write_entry(TraceWriter *writer, const Entry *entry)
{
    const Thread *thread = session_thread(entry->context.session, entry->context.frame->thread);
    CLEANUP(buffer_deinit) Buffer line = {0};
    (writer->options->as_json ? spell_json : spell_text)(&line, entry, thread ? thread->number : 0);
    buffer_char(&line, '\n');
    drop_earlier_contents(writer);
    if (fwrite(line.data, 1, line.size, writer->stream) != line.size || fflush(writer->stream) != 0)
        writer->failure = errno;
    writer->count++;
}

static void enter_method(TraceWriter *writer, Place place)
{
    if (writer->module_id == place.module->id && writer->method == place.method)
        return;
    Error ignored;
    disassembly_deinit(&writer->disassembly);
    bool is_whole = disassembly_init(&writer->disassembly, place, &ignored);
    writer->module_id = is_whole ? place.module->id : 0;
    writer->method = place.method;
}

/* Within a step the stack is known only as far as there have been nothing but prefixes. */
void trace_writer_add(TraceWriter *writer, Session *session, const Frame *frame)
{
    enter_method(writer, frame->place);
    CLEANUP(buffer_deinit) Buffer method = {0};
    CLEANUP(vector_deinit) Children slots = {0};
    place_name_method(&method, frame->place);
    frame_list_slots(session, frame, &slots);
    Entry entry = {context_of_frame(session, frame), buffer_span(&method),
                   .slots = frame->is_exact ? &slots : NULL};
    uint32_t last = frame_last_in_step(frame);
    VECTOR_EACH (line, &writer->disassembly.lines) {
        if (line->offset < frame->place.offset || line->offset > last ||
            trace_writer_is_done(writer))
            continue;
        entry.line = line;
        write_entry(writer, &entry);
        entry.slots = span_ends_with(line->mnemonic, SPAN(".")) ? entry.slots : NULL;
    }
}
