/* The commands that run, step or signal one process. */
#include "console/command.h"
#include "debug/session/execution.h"
#include "debug/stepping/jump.h"
#include "os/signals.h"

bool command_signal(Interpreter *interpreter, Span text, Error *error)
{
    int number;
    return signal_parse(text, &number, error) &&
           session_signal(interpreter->view.session, number, error);
}

static bool step_repeatedly(Interpreter *interpreter, StepKind kind, StepUnit unit, Span text,
                            Error *error)
{
    uint32_t count = 1;
    if (!command_parse_number(text, &count, error))
        return false;
    if (!count)
        return true;
    interpreter->extra_steps = count - 1;
    return session_step(interpreter->view.session, kind, unit, error);
}

bool command_step(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_INTO, STEP_BY_LINE, text, error);
}

bool command_next(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OVER, STEP_BY_LINE, text, error);
}

bool command_stepi(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_INTO, STEP_BY_INSTRUCTION, text, error);
}

bool command_nexti(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OVER, STEP_BY_INSTRUCTION, text, error);
}

bool command_stepn(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_INTO, STEP_BY_MACHINE_INSTRUCTION, text, error);
}

bool command_nextn(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OVER, STEP_BY_MACHINE_INSTRUCTION, text, error);
}

bool command_finish(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OUT, STEP_BY_LINE, text, error);
}

static bool parse_destination(Session *session, Span text, Location *location, Error *error)
{
    return session_require_stop(session, error) &&
           session_parse_location(session, text, location, session_stop_arena(session), error);
}

bool command_until(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    Location location;
    return parse_destination(session, text, &location, error) &&
           session_run_to(session, &location, error);
}

bool command_advance(Interpreter *interpreter, Span text, Error *error)
{
    return command_until(interpreter, text, error);
}

bool command_jump(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    Location location;
    Place place;
    if (!parse_destination(session, text, &location, error) ||
        !session_find_jump(session, &location, &place, error) ||
        !session_jump(session, place, error))
        return false;
    view_selection(&interpreter->view);
    return true;
}
