#include "console/view.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/path.h"
#include "debug/disassembly.h"
#include "debug/variables.h"
#include "syntax/literal.h"

static void write_line(FILE *stream, const char *prefix, const char *text)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    buffer_text(&line, prefix);
    spell_comment(&line, span_of(text));
    buffer_char(&line, '\n');
    fwrite(line.data, 1, line.size, stream);
    fflush(stream);
}

void print_line(const char *format, ...)
{
    CLEANUP(memory_release) char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    write_line(stdout, "", text ? text : format);
}

void print_error(const Error *error)
{
    write_line(stderr, "ilk: error: ", error->message);
}

static void print_notice(void *context, const char *message)
{
    (void)context;
    write_line(stderr, "ilk: note: ", message);
}

static void append_line(Buffer *text, SourceLine line)
{
    buffer_add(text, path_name(debug_module_document_path(line.module, line.document)));
    buffer_format(text, ":%u", line.line);
}

static void append_module(Buffer *text, const DebugModule *module)
{
    Span name = path_name(span_of(module->module.path));
    buffer_add(text,
               name.size ? name : metadata_string(debug_module_metadata(module), MODULE_NAME, 1));
}

void view_append_place(Buffer *text, Place place, bool with_offset)
{
    SourceLine line = place_line(place);
    if (line.line) {
        append_line(text, line);
        buffer_text(text, " in ");
    }
    place_name_method(text, place);
    if (with_offset || !line.line)
        buffer_format(text, "+IL_%04x", place.offset);
    if (!line.line) {
        buffer_text(text, " in ");
        append_module(text, place.module);
    }
}

static void append_arguments(const View *view, Buffer *text, const Frame *frame)
{
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, view->session, frame);
    const char *separator = "";
    VECTOR_EACH (variable, &variables.all)
        if (variable->is_argument) {
            buffer_format(text, "%s%.*s = ", separator, SPAN_ARGS(variable->name));
            value_spell(view->session, text, variable->value, DETAIL_BRIEF);
            separator = ", ";
        }
}

static void append_call(const View *view, Buffer *text, const Frame *frame)
{
    place_name_method(text, frame->place);
    buffer_char(text, '(');
    append_arguments(view, text, frame);
    buffer_text(text, ") at ");
    SourceLine line = place_line(frame->place);
    if (line.line) {
        append_line(text, line);
    } else {
        buffer_format(text, "IL_%04x in ", frame->place.offset);
        append_module(text, frame->place.module);
    }
}

void view_frame(const View *view, const Frame *frame)
{
    CLEANUP(buffer_deinit) Buffer call = {0};
    append_call(view, &call, frame);
    print_line("#%-2zu %s", frame->number, buffer_string(&call));
}

void view_source_line(const SourceText *source, uint32_t line)
{
    print_line("%u\t%.*s", line, SPAN_ARGS(source_text_line(source, line)));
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

void view_frame_code(const View *view, const Frame *frame)
{
    SourceLine line = place_line(frame->place);
    if (!line.line) {
        view_instruction(frame->place);
        return;
    }
    Error error;
    const SourceText *source =
        debug_module_source(line.module, line.document, &view->session->listener.notices, &error);
    if (source)
        view_source_line(source, line.line);
    else
        print_line("%u\t(%s)", line.line, error.message);
}

void view_variable(const View *view, Span name, ClrValue *value, ValueDetail detail)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    value_spell(view->session, &text, value, detail);
    print_line("%.*s = %s", SPAN_ARGS(name), buffer_string(&text));
}

void view_breakpoint(const Breakpoint *breakpoint, size_t first_site)
{
    size_t count = breakpoint->sites.count - first_site;
    if (!count) {
        print_line("Breakpoint %u (%s) is pending until a module that has it is loaded.",
                   breakpoint->number, breakpoint->text);
        return;
    }
    const Location *wanted = &breakpoint->location;
    Place first = breakpoint->sites.items[first_site].place;
    CLEANUP(buffer_deinit) Buffer text = {0};
    view_append_place(&text, first, wanted->kind == LOCATION_OFFSET);
    if (count > 1)
        buffer_format(&text, " (%zu places)", count);
    if (wanted->kind == LOCATION_LINE && place_line(first).line != wanted->number)
        buffer_format(&text, " (moved from line %u, where no code starts)", wanted->number);
    print_line("Breakpoint %u at %s", breakpoint->number, buffer_string(&text));
}

static void on_bound(void *context, const Breakpoint *breakpoint, size_t first_site)
{
    (void)context;
    view_breakpoint(breakpoint, first_site);
}

static void on_moved(void *context, const Breakpoint *breakpoint, Place from, Place to)
{
    (void)context;
    if (breakpoint->location.kind != LOCATION_OFFSET &&
        place_line(from).line == place_line(to).line)
        return;
    CLEANUP(buffer_deinit) Buffer text = {0};
    view_append_place(&text, to, true);
    print_line("Breakpoint %u moved to %s: the JIT keeps no stop at IL_%04x.", breakpoint->number,
               buffer_string(&text), from.offset);
}

static void announce_interruption(const View *view, StopReason reason)
{
    CLEANUP(buffer_deinit) Buffer exception = {0};
    if (reason == STOP_EXCEPTION) {
        exception_spell(view->session, &exception);
        print_line("Unhandled exception: %s", buffer_string(&exception));
    } else {
        print_line(reason == STOP_PAUSE ? "Program paused." : "Program asked for a break.");
    }
}

static void on_stopped(void *context, const Stop *stop)
{
    View *view = context;
    view->next_listed = (SourceLine){0};
    bool interrupted = stop->reason != STOP_STEP && stop->reason != STOP_BREAKPOINT;
    if (interrupted)
        announce_interruption(view, stop->reason);
    const Frame *frame = session_frame(view->session, view->session->selected_frame);
    if (!frame) {
        print_line("It is not in managed code.");
        return;
    }
    CLEANUP(buffer_deinit) Buffer heading = {0};
    if (interrupted) {
        view_frame(view, frame);
    } else if (!stop->in_same_frame) {
        if (stop->reason == STOP_BREAKPOINT)
            buffer_format(&heading, "Breakpoint %u, ", stop->breakpoint);
        append_call(view, &heading, frame);
        print_line("%s", buffer_string(&heading));
    }
    view_frame_code(view, frame);
}

static void on_exited(void *context, ClrExit exit)
{
    View *view = context;
    view->next_listed = (SourceLine){0};
    if (exit.signal)
        print_line("Program ended by signal %d (%s).", exit.signal, strsignal(exit.signal));
    else
        print_line("Program exited with code %d.", exit.code);
}

SessionListener view_listener(View *view)
{
    return (SessionListener){
        .stopped = on_stopped,
        .exited = on_exited,
        .context = view,
        .breakpoints = {.bound = on_bound, .moved = on_moved},
        .notices = {.report = print_notice},
    };
}
