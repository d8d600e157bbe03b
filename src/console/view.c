#include "console/view.h"

#include <inttypes.h>

#include "base/path.h"
#include "debug/code_kind/code_kind.h"
#include "debug/modules/decompiling.h"
#include "debug/modules/disassembly.h"
#include "debug/session/breakpoints.h"
#include "debug/values/exception.h"
#include "debug/values/snapshot.h"
#include "debug/values/variables.h"
#include "os/signals.h"

static void append_line(Buffer *line, SourceLine source)
{
    line_add(line, STYLE_FILE,
             path_name(debug_module_document_path(source.module, source.document)));
    line_format(line, ":%u", source.line);
}

static void append_method(Buffer *line, Place place)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, place);
    line_add(line, STYLE_METHOD, buffer_span(&name));
}

void view_append_place(Buffer *line, Place place, bool with_offset)
{
    SourceLine source = place_line(place);
    if (source.line) {
        append_line(line, source);
        line_format(line, " in ");
    }
    append_method(line, place);
    if (with_offset || !source.line)
        line_format(line, "+IL_%04x", place.offset);
    if (!source.line) {
        line_format(line, " in ");
        line_add(line, STYLE_FILE, debug_module_name(place.module));
    }
}

static void append_variable(Buffer *line, const Context *context, Span name, const Value *value,
                            ValueStyle style)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    buffer_text(&text, " = ");
    value_spell(context, &text, value, style);
    line_add(line, STYLE_VARIABLE, name);
    line_add(line, STYLE_PLAIN, buffer_span(&text));
}

void view_variable(const Context *context, Span name, const Value *value, ValueStyle style)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    if (style.is_verbatim && value->kind == VALUE_STRING) {
        value_spell(context, &line, value, style);
        for (Span rest = buffer_span(&line); rest.size;) {
            Span row = span_split(&rest, '\n');
            print_line("%.*s", SPAN_ARGS(row));
        }
        return;
    }
    append_variable(&line, context, name, value, style);
    line_print(&line);
}

static void append_arguments(const View *view, Buffer *line, const Frame *frame)
{
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, view->session, frame);
    Context context = context_of_frame(view->session, frame);
    const char *separator = "";
    VECTOR_EACH (variable, &variables.all)
        if (variable->is_argument) {
            Value value = variable_value(view->session, variable);
            line_format(line, "%s", separator);
            append_variable(line, &context, variable->name, &value,
                            (ValueStyle){.detail = DETAIL_BRIEF});
            separator = ", ";
        }
}

static void append_call(const View *view, Buffer *line, const Frame *frame)
{
    append_method(line, frame->place);
    line_format(line, "(");
    append_arguments(view, line, frame);
    line_format(line, ")");
}

static void append_position(Buffer *line, const Frame *frame)
{
    SourceLine source = place_line(frame->place);
    if (source.line) {
        append_line(line, source);
    } else {
        if (frame->place.offset == UNKNOWN_OFFSET)
            line_format(line, "an unknown offset in ");
        else
            line_format(line, "IL_%04x in ", frame->place.offset);
        line_add(line, STYLE_FILE, debug_module_name(frame->place.module));
    }
}

static void append_mark(const View *view, Buffer *line, const Frame *frame)
{
    CLEANUP(buffer_deinit) Buffer mark = {0};
    frame_spell_mark(&mark, view->session, frame);
    line_add(line, STYLE_MARGIN, buffer_span(&mark));
}

void view_append_call(const View *view, Buffer *line, const Frame *frame)
{
    append_call(view, line, frame);
    line_format(line, " at ");
    append_position(line, frame);
    append_mark(view, line, frame);
}

void view_append_call_by_place(const View *view, Buffer *line, const Frame *frame)
{
    if (!place_line(frame->place).line) {
        view_append_call(view, line, frame);
        return;
    }
    append_position(line, frame);
    line_format(line, " ");
    append_call(view, line, frame);
    append_mark(view, line, frame);
}

void view_frame(const View *view, const Frame *frame)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "#%-2zu ", frame->number);
    view_append_call(view, &line, frame);
    line_print(&line);
}

void view_label(Span text)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "    ");
    line_add(&line, STYLE_MARGIN, text);
    line_print(&line);
}

void view_source_line(const SourceText *source, uint32_t line)
{
    CLEANUP(buffer_deinit) Buffer number = {0}, text = {0};
    buffer_decimal(&number, line);
    line_add(&text, STYLE_MARGIN, buffer_span(&number));
    line_format(&text, "\t%.*s", SPAN_ARGS(source_text_line(source, line)));
    line_print(&text);
}

static void view_instruction(Place place)
{
    CLEANUP(disassembly_deinit) Disassembly disassembly = {0};
    Error ignored;
    if (disassembly_init(&disassembly, place, &ignored))
        VECTOR_EACH (line, &disassembly.lines)
            if (il_line_holds(line, place.offset))
                print_line("%.*s", SPAN_ARGS(line->text));
}

void view_machine_line(const MachineCode *code, const MachineLine *line, int indent)
{
    int padding = decimal_width(VECTOR_LAST(&code->lines)->offset) - decimal_width(line->offset);
    print_line("%s %*s0x%" PRIx64 " <+%u>:  %*s%.*s", view_marker(line == code->current), indent,
               "", code->address + line->offset, line->offset, padding, "", SPAN_ARGS(line->text));
}

static void view_machine_instruction(Session *session, const Frame *frame)
{
    CLEANUP(machine_code_deinit) MachineCode code = {0};
    Error ignored;
    if (machine_code_init(&code, session, frame->place, &ignored) && code.current)
        view_machine_line(&code, code.current, 0);
}

static bool is_at_machine_level(const Session *session, const Stop *stop)
{
    Error ignored;
    const Breakpoint *breakpoint = session_find_breakpoint(session, stop->breakpoint, &ignored);
    return breakpoint ? breakpoint->location.address != 0
                      : session_stepped_by(session, STEP_BY_MACHINE_INSTRUCTION);
}

void view_frame_code(const View *view, const Frame *frame)
{
    SourceLine line = place_line(frame->place);
    if (!line.line) {
        view_instruction(frame->place);
        return;
    }
    Error error;
    const SourceText *source = session_source(view->session, line.module, line.document, &error);
    if (source)
        view_source_line(source, line.line);
    else
        print_line("%u\t(%s%s)", line.line, error.message,
                   line.module->is_user_code ? "" : "; " DECOMPILE_OFFER);
}

void view_selection(View *view)
{
    const Frame *frame = session_selected_frame(view->session);
    view->next_listed = (SourceLine){0};
    if (!frame) {
        print_line("It is not in managed code.");
        return;
    }
    view_frame(view, frame);
    view_frame_code(view, frame);
}

void view_append_thread(const View *view, Buffer *line, ThreadId id)
{
    const Thread *thread = session_thread(view->session, id);
    CLEANUP(buffer_deinit) Buffer name = {0};
    session_name_thread(view->session, id, &name);
    line_format(line, "Thread %u (%u)", thread ? thread->number : 0, id);
    if (name.size)
        line_format(line, " \"%s\"", buffer_string(&name));
}

bool view_returned(const View *view)
{
    Session *session = view->session;
    Context context = context_of_frame(session, NULL);
    const Returned *returned;
    size_t count = 0;
    for (; (returned = session_nth_returned(session, count)); count++) {
        Value value = snapshot_value(session, returned->value);
        CLEANUP(buffer_deinit) Buffer text = {0};
        value_spell(&context, &text, &value, (ValueStyle){.detail = DETAIL_NORMAL});
        print_line("%s returned %.*s", returned->callee, SPAN_ARGS(buffer_span(&text)));
    }
    return count;
}

/* Breakpoints. */

void view_breakpoint(const Breakpoint *breakpoint, size_t first_site)
{
    const char *title = breakpoint->is_temporary ? "Temporary breakpoint" : "Breakpoint";
    size_t count = breakpoint->sites.count - first_site;
    if (!count) {
        print_line("%s %u (%s) is pending until a module that has it is loaded.", title,
                   breakpoint->number, breakpoint->text);
        return;
    }
    const Location *wanted = &breakpoint->location;
    Place first = breakpoint->sites.items[first_site].place;
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "%s %u at ", title, breakpoint->number);
    if (wanted->address)
        line_format(&line, "0x%" PRIx64 ", ", wanted->address);
    view_append_place(&line, first, wanted->kind == LOCATION_OFFSET);
    if (count > 1)
        line_format(&line, " (%zu places)", count);
    if (wanted->kind == LOCATION_LINE && place_line(first).line != wanted->number)
        line_format(&line, " (moved from line %u, where no code starts)", wanted->number);
    line_print(&line);
}

static void on_bound(void *context, const Breakpoint *breakpoint, size_t first_site)
{
    (void)context;
    view_breakpoint(breakpoint, first_site);
}

static void on_moved(void *context, const Breakpoint *breakpoint, Place from, Place to,
                     const char *reason)
{
    (void)context;
    if (breakpoint->location.kind != LOCATION_OFFSET &&
        place_line(from).line == place_line(to).line)
        return;
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "Breakpoint %u moved to ", breakpoint->number);
    view_append_place(&line, to, true);
    line_format(&line, ": the JIT keeps no stop at IL_%04x, and %s.", from.offset, reason);
    line_print(&line);
}

/* The program. */

static void announce_thread(View *view, ThreadId thread)
{
    if (thread == view->last_thread)
        return;
    view->last_thread = thread;
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "[");
    view_append_thread(view, &line, thread);
    line_format(&line, "]");
    line_print(&line);
}

static void announce_interruption(const View *view, const Stop *stop)
{
    if (!stop_is_exception(stop)) {
        print_line(stop->reason == STOP_PAUSE ? "Program paused." : "Program asked for a break.");
        return;
    }
    CLEANUP(buffer_deinit) Buffer text = {0};
    Value exception = value_of_exception(view->session);
    exception_spell(view->session, &text, &exception);
    if (stop->reason == STOP_UNHANDLED)
        print_line("Unhandled exception: %s", buffer_string(&text));
    else if (!stop->breakpoint)
        print_line("Exception unhandled in your code: %s", buffer_string(&text));
    else
        print_line("Catchpoint %u, exception %s: %s", stop->breakpoint,
                   stop->reason == STOP_THROWN ? "thrown" : "unhandled in your code",
                   buffer_string(&text));
}

void view_inferior(const char *before, InferiorInfo inferior, const char *after)
{
    print_line("%sInferior %u (%u) %s%s", before, inferior.number, inferior.process_id,
               inferior.program, after);
}

void view_stop(View *view)
{
    const Stop *stop = session_stop(view->session);
    view->next_listed = (SourceLine){0};
    announce_thread(view, stop->thread);
    bool is_interrupted = !stop_was_sought(stop);
    if (is_interrupted)
        announce_interruption(view, stop);
    const Frame *frame = session_selected_frame(view->session);
    if (is_interrupted || !frame) {
        view_selection(view);
        return;
    }
    CLEANUP(buffer_deinit) Buffer heading = {0};
    if (stop->reason == STOP_BREAKPOINT)
        line_format(&heading, "Breakpoint %u, ", stop->breakpoint);
    if (!stop->in_same_frame) {
        view_append_call(view, &heading, frame);
        line_print(&heading);
    }
    view_frame_code(view, frame);
    if (session_stepped_by(view->session, STEP_BY_INSTRUCTION) &&
        place_has_high_level_source(frame->place))
        view_instruction(frame->place);
    if (is_at_machine_level(view->session, stop))
        view_machine_instruction(view->session, frame);
    if (session_stepped_out(view->session))
        view_returned(view);
}

static void on_exited(void *context, ProcessExit exit)
{
    View *view = context;
    view->next_listed = (SourceLine){0};
    if (exit.is_unknown)
        print_line("Program exited.");
    else if (exit.signal)
        print_line("Program ended by signal %d (%s).", exit.signal,
                   signal_description(exit.signal));
    else
        print_line("Program exited with code %d.", exit.code);
}

static void on_output(void *context, OutputKind kind, Span text)
{
    (void)context;
    if (kind == OUTPUT_STANDARD || kind == OUTPUT_ERROR)
        print_captured(text);
    else
        print_lines(text);
}

static void on_connected(void *context, uint32_t process_id)
{
    View *view = context;
    view->last_thread = process_id;
}

SessionListener view_listener(View *view)
{
    return (SessionListener){
        .exited = on_exited,
        .output = on_output,
        .connected = on_connected,
        .context = view,
        .breakpoints = {.bound = on_bound, .moved = on_moved},
        .notices = printed_notices,
    };
}
