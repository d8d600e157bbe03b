/* The commands that run, step or signal one process. */
#include "console/command.h"
#include "debug/session/execution.h"
#include "debug/stepping/filter.h"
#include "debug/stepping/jump.h"
#include "format/pdb/names.h"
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
    return session_step(interpreter->view.session, (StepOrder){.kind = kind, .unit = unit}, error);
}

/* Of several calls of the method, the next is meant. */
static bool step_into_method(Interpreter *interpreter, Span name, Error *error)
{
    Session *session = interpreter->view.session;
    CLEANUP(vector_deinit) StepTargets targets = {0};
    CLEANUP(buffer_deinit) Buffer choices = {0}, getter = {0};
    if (!session_require_frame(session, error))
        return false;
    frame_step_targets(session, session_frame(session, 0), &targets);
    buffer_format(&getter, "get_%.*s", SPAN_ARGS(name));
    VECTOR_EACH (target, &targets) {
        if (name_has_tail(span_of(target->callee), name) ||
            name_has_tail(span_of(target->callee), buffer_span(&getter)))
            return session_step(session, (StepOrder){STEP_INTO, STEP_BY_LINE, target->call}, error);
        buffer_format(&choices, "%s%s", choices.size ? ", " : "; it calls ", target->callee);
    }
    return FAIL(error, "the statement does not call %.*s%s", SPAN_ARGS(name),
                buffer_string(&choices));
}

bool command_step(Interpreter *interpreter, Span text, Error *error)
{
    return !text.size || isdigit(text.data[0]) || text.data[0] == '-'
               ? step_repeatedly(interpreter, STEP_INTO, STEP_BY_LINE, text, error)
               : step_into_method(interpreter, text, error);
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
