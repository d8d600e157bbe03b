/* The requests that run or step the program. */
#include "dap/adapter.h"
#include "debug/session/execution.h"
#include "debug/stepping/filter.h"
#include "debug/stepping/jump.h"

bool request_continue(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)arguments;
    json_put_flag(body, "allThreadsContinued", true);
    return session_continue(adapter->session, error);
}

static bool step(Adapter *adapter, const json_t *arguments, StepKind kind, Error *error)
{
    Session *session = adapter->session;
    const char *granularity = "statement";
    uint32_t number = 0;
    if (!READ_FIELDS(arguments, error, OPTIONAL("granularity", &granularity),
                     OPTIONAL("targetId", &number)))
        return false;
    const ClientReference *call =
        number ? reference_find(adapter, number, REFERENCE_CALL, error) : NULL;
    if ((number && !call) || !select_thread(adapter, arguments, error))
        return false;
    if (kind == STEP_OUT && !stop_was_sought(session_stop(session)))
        session_select_user_frame(session);
    StepUnit instruction = adapter->shows_machine_code && kind != STEP_OUT
                               ? STEP_BY_MACHINE_INSTRUCTION
                               : STEP_BY_INSTRUCTION;
    StepUnit unit = strcmp(granularity, "instruction") == 0 ? instruction
                    : strcmp(granularity, "line") == 0      ? STEP_BY_LINE
                                                            : STEP_BY_STATEMENT;
    return session_step(session, (StepOrder){kind, unit, call ? call->place : (Place){0}}, error);
}

bool request_next(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    return step(adapter, arguments, STEP_OVER, error);
}

bool request_step_in(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    return step(adapter, arguments, STEP_INTO, error);
}

/* Only the innermost frame can step into anything. */
bool request_step_in_targets(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint32_t number;
    const ClientReference *scope = READ_FIELDS(arguments, error, REQUIRED("frameId", &number))
                                       ? reference_find(adapter, number, REFERENCE_FRAME, error)
                                       : NULL;
    if (!scope)
        return false;
    CLEANUP(vector_deinit) StepTargets calls = {0};
    if (!scope->frame->number)
        frame_step_targets(adapter->session, scope->frame, &calls);
    json_t *targets = json_put_list(body, "targets");
    VECTOR_EACH (each, &calls) {
        json_t *target = json_add_object(targets);
        json_put_number(
            target, "id",
            reference_add(adapter, (ClientReference){REFERENCE_CALL, .place = each->call}));
        json_put_string(target, "label", each->callee);
    }
    return true;
}

bool request_step_out(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    return step(adapter, arguments, STEP_OUT, error);
}

bool request_pause(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)arguments;
    (void)body;
    Session *session = adapter->session;
    return session_state(session) == SESSION_RUNNING ? session_pause(session, error)
                                                     : session_require_stop(session, error);
}

/* A line outside the current method has no targets. */
bool request_goto_targets(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Session *session = adapter->session;
    json_t *source, *targets = json_put_list(body, "targets");
    Location location;
    Place place;
    if (!READ_FIELDS(arguments, error, REQUIRED("source", &source)) ||
        !read_location(adapter, source, arguments, &location, error) ||
        !session_require_stop(session, error))
        return false;
    session_select_thread(session, session_stop(session)->thread);
    if (!session_find_jump(session, &location, &place, error))
        return true;
    json_t *target = json_add_object(targets);
    describe_place(adapter, target, place);
    json_object_del(target, "source");
    json_put_number(target, "id",
                    reference_add(adapter, (ClientReference){REFERENCE_PLACE, .place = place}));
    json_put_string(target, "label",
                    arena_format(session_stop_arena(session), "IL_%04x", place.offset));
    return true;
}

bool request_goto(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    uint32_t number;
    const ClientReference *target = READ_FIELDS(arguments, error, REQUIRED("targetId", &number))
                                        ? reference_find(adapter, number, REFERENCE_PLACE, error)
                                        : NULL;
    if (!target || !select_thread(adapter, arguments, error) ||
        !session_jump(adapter->session, target->place, error))
        return false;
    report_stop(adapter, "goto", session_selection(adapter->session).thread);
    return true;
}
