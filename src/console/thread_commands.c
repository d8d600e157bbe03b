/* The commands for tasks, locks and frozen threads. */
#include "console/command.h"
#include "console/output.h"
#include "debug/session/freezing.h"
#include "debug/tasks/locks.h"
#include "debug/tasks/pending.h"

static bool print_answer(Interpreter *interpreter, SessionCommand *command, Span text, Error *error)
{
    CLEANUP(buffer_deinit) Buffer lines = {0};
    if (!command(interpreter->view.session, text, &lines, error))
        return false;
    print_lines(buffer_span(&lines));
    return true;
}

bool info_tasks(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(interpreter, session_report_tasks, text, error);
}

bool info_locks(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(interpreter, session_report_locks, text, error);
}

bool command_freeze(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(interpreter, session_freeze, text, error);
}

bool command_thaw(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(interpreter, session_thaw, text, error);
}
