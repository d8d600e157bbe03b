#include "console/trace_line.h"

#include <stdlib.h>

#include "base/json.h"
#include "debug/values/evaluation_stack.h"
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

static void spell_entry(const TraceSpeller *speller, Buffer *lines, const Entry *entry)
{
    const Thread *thread = session_thread(entry->context.session, entry->context.frame->thread);
    (speller->as_json ? spell_json : spell_text)(lines, entry, thread ? thread->number : 0);
    buffer_char(lines, '\n');
}

void trace_speller_deinit(TraceSpeller *speller)
{
    disassembly_deinit(&speller->disassembly);
}

static void enter_method(TraceSpeller *speller, Place place)
{
    if (speller->module_id == place.module->id && speller->method == place.method)
        return;
    Error ignored;
    disassembly_deinit(&speller->disassembly);
    bool is_whole = disassembly_init(&speller->disassembly, place, &ignored);
    speller->module_id = is_whole ? place.module->id : 0;
    speller->method = place.method;
}

/* A step may cover several instructions. The stack is known only until the first one that is not a
 * prefix has run. */
void trace_spell_step(TraceSpeller *speller, Buffer *lines, Session *session, const Frame *frame)
{
    enter_method(speller, frame->place);
    CLEANUP(buffer_deinit) Buffer method = {0};
    CLEANUP(vector_deinit) Children slots = {0};
    place_name_method(&method, frame->place);
    frame_list_slots(session, frame, &slots);
    Entry entry = {context_of_frame(session, frame), buffer_span(&method),
                   .slots = frame->is_exact ? &slots : NULL};
    uint32_t last = frame_last_in_step(frame);
    VECTOR_EACH (line, &speller->disassembly.lines) {
        if (line->offset < frame->place.offset || line->offset > last)
            continue;
        entry.line = line;
        spell_entry(speller, lines, &entry);
        entry.slots = span_ends_with(line->mnemonic, SPAN(".")) ? entry.slots : NULL;
    }
}
