/* The commands that start and end a run, and choose among its processes. ilk itself carries them
 * out, and not a worker. */
#include "base/shell_words.h"
#include "base/text.h"
#include "console/remote.h"

/* The lines of a module that is gone cannot be listed on. */
static Debugger *debugger_for_new_run(Interpreter *interpreter)
{
    interpreter->view.next_listed = (SourceLine){0};
    interpreter->last_inferior = 1;
    return interpreter->debugger;
}

static bool run(Interpreter *interpreter, Span text, bool stops_at_entry, Error *error)
{
    const char **arguments = shell_words(&interpreter->arena, text, error);
    if (arguments && text.size)
        session_launch_options(interpreter->view.session)->arguments = arguments;
    return arguments && debugger_run(debugger_for_new_run(interpreter), stops_at_entry, error);
}

bool command_run(Interpreter *interpreter, Span text, Error *error)
{
    return run(interpreter, text, false, error);
}

bool command_restart(Interpreter *interpreter, Span text, Error *error)
{
    return run(interpreter, text, false, error);
}

bool command_start(Interpreter *interpreter, Span text, Error *error)
{
    return run(interpreter, text, true, error);
}

bool command_continue(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    return debugger_continue(interpreter->debugger, error);
}

bool command_kill(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    if (!debugger_require_run(interpreter->debugger, error))
        return false;
    debugger_kill(interpreter->debugger);
    print_line("Program killed.");
    return true;
}

bool command_attach(Interpreter *interpreter, Span text, Error *error)
{
    uint32_t id;
    if (!parse_number(text, 10, &id))
        return FAIL(error, "expected a process's id; 'info processes' lists them");
    if (!debugger_attach(debugger_for_new_run(interpreter), id, error))
        return false;
    print_line("Attached to process %u.", id);
    return remote_show_attached(interpreter, error);
}

bool command_detach(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    if (!debugger_detach(interpreter->debugger, error))
        return false;
    print_line("Detached.");
    return true;
}

static bool require_inferior(const Interpreter *interpreter, Error *error)
{
    return debugger_selected(interpreter->debugger).number ||
           session_require_stop(interpreter->view.session, error);
}

/* An inferior that was running is paused, and that stop is then shown like any other. */
bool command_inferior(Interpreter *interpreter, Span text, Error *error)
{
    Debugger *debugger = interpreter->debugger;
    uint32_t number = debugger_selected(debugger).number;
    if (!require_inferior(interpreter, error) || !command_parse_number(text, &number, error) ||
        !debugger_select(debugger, number, error))
        return false;
    InferiorInfo inferior = debugger_selected(debugger);
    view_inferior("[", inferior, "]");
    interpreter->last_inferior = number;
    return !inferior.is_stop_shown || remote_execute(interpreter, SPAN("frame"), error);
}

bool info_inferiors(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    if (!require_inferior(interpreter, error))
        return false;
    InferiorInfo inferior;
    for (size_t i = 0; (inferior = debugger_inferior_at(interpreter->debugger, i)).number; i++)
        view_inferior(inferior.is_selected ? "* " : "  ", inferior,
                      !inferior.answers     ? ", not answering"
                      : inferior.is_stopped ? ", stopped"
                                            : ", running");
    return true;
}
