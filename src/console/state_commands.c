/* The commands that show frames, variables and breakpoints. */
#include "console/command.h"
#include "debug/lookup.h"
#include "debug/variables.h"

bool command_backtrace(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    uint32_t count = UINT32_MAX;
    if (!command_parse_number(text, &count, error) || !session_selected_frame(session, error))
        return false;
    const Frame *frame;
    for (size_t number = 0; number < count && (frame = session_frame(session, number)); number++)
        view_frame(&interpreter->view, frame);
    if (session_frame(session, count))
        print_line("(More frames follow.)");
    return true;
}

static bool select_frame(View *view, size_t number, Error *error)
{
    if (!session_select_frame(view->session, number, error))
        return false;
    const Frame *frame = session_frame(view->session, number);
    view->next_listed = (SourceLine){0};
    view_frame(view, frame);
    view_frame_code(view, frame);
    return true;
}

bool command_frame(Interpreter *interpreter, Span text, Error *error)
{
    uint32_t number = (uint32_t)interpreter->view.session->selected_frame;
    return command_parse_number(text, &number, error) &&
           select_frame(&interpreter->view, number, error);
}

bool command_up(Interpreter *interpreter, Span text, Error *error)
{
    uint32_t count = 1;
    return command_parse_number(text, &count, error) &&
           select_frame(&interpreter->view, interpreter->view.session->selected_frame + count,
                        error);
}

bool command_down(Interpreter *interpreter, Span text, Error *error)
{
    const Session *session = interpreter->view.session;
    uint32_t count = 1;
    if (!command_parse_number(text, &count, error) || !session_require_stop(session, error))
        return false;
    if (count > session->selected_frame)
        return FAIL(error, "there is no frame below frame 0");
    return select_frame(&interpreter->view, session->selected_frame - count, error);
}

static bool show_variables(const View *view, bool arguments, Error *error)
{
    const Frame *frame = session_selected_frame(view->session, error);
    if (!frame)
        return false;
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, view->session, frame);
    bool any = false;
    VECTOR_EACH (variable, &variables.all)
        if (variable->is_argument == arguments) {
            view_variable(view, variable->name, variable->value, DETAIL_NORMAL);
            any = true;
        }
    if (!any)
        print_line(arguments ? "No arguments." : "No locals.");
    return true;
}

static void show_breakpoints(const Breakpoints *breakpoints)
{
    if (!breakpoints->all.count)
        print_line("No breakpoints.");
    VECTOR_EACH (each, &breakpoints->all) {
        const Breakpoint *breakpoint = *each;
        print_line("%-3u %s, %shit %u time%s", breakpoint->number, breakpoint->text,
                   breakpoint->sites.count ? "" : "pending, ", breakpoint->hits,
                   breakpoint->hits == 1 ? "" : "s");
        VECTOR_EACH (site, &breakpoint->sites) {
            CLEANUP(buffer_deinit) Buffer place = {0};
            view_append_place(&place, site->place, true);
            print_line("    at %s", buffer_string(&place));
        }
    }
}

static bool abbreviates(Span text, const char *word)
{
    return text.size && span_starts_with(span_of(word), text);
}

bool command_info(Interpreter *interpreter, Span text, Error *error)
{
    if (abbreviates(text, "locals") || abbreviates(text, "args"))
        return show_variables(&interpreter->view, abbreviates(text, "args"), error);
    if (!abbreviates(text, "breakpoints"))
        return FAIL(error, "expected 'info locals', 'info args' or 'info breakpoints'");
    show_breakpoints(&interpreter->view.session->breakpoints);
    return true;
}

bool command_print(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    if (!text.size)
        return FAIL(error, "print needs the name of a variable");
    const Frame *frame = session_selected_frame(session, error);
    ClrValue *value;
    if (!frame || !lookup_value(session, frame, text, &value, error))
        return false;
    view_variable(&interpreter->view, text, value, DETAIL_FULL);
    return true;
}
