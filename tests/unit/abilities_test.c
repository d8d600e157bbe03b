/* A session refuses what its target cannot do. The target here has no runtime behind it, and stands
 * for a process whose debugging library has failed. */
#include "unit.h"

#include "debug/session/calls.h"
#include "debug/session/execution.h"
#include "debug/session/session_private.h"
#include "debug/stepping/jump.h"
#include "debug/values/access.h"
#include "target/cordebug/process_private.h"

static Target failed = {.has_fault = true};

static Session stopped_session(void)
{
    return (Session){.target = &failed, .state = SESSION_STOPPED};
}

static void assert_refused(bool succeeded, const Error *error, const char *action)
{
    CLEANUP(buffer_deinit) Buffer expected = {0};
    buffer_format(&expected, "cannot %s: the runtime no longer answers", action);
    assert_false(succeeded);
    assert_string_equal(error->message, buffer_string(&expected));
}

static void each_ability_is_judged_alone(void **state)
{
    (void)state;
    Abilities of_history = {1u << ABILITY_RUN | 1u << ABILITY_STEP, "this is the past"};
    Error error;
    assert_true(abilities_require(of_history, ABILITY_STEP, &error));
    assert_false(abilities_require(of_history, ABILITY_WRITE, &error));
    assert_string_equal(error.message, "cannot change the program: this is the past");
}

static void running_and_stepping_are_refused(void **state)
{
    (void)state;
    Session session = stopped_session();
    Error error;
    assert_refused(session_continue(&session, &error), &error, "run the program");
    assert_refused(
        session_step(&session, (StepOrder){.kind = STEP_OVER, .unit = STEP_BY_LINE}, &error),
        &error, "step");
    assert_refused(session_run_to(&session, &(Location){0}, &error), &error, "run the program");
    assert_int_equal(session_state(&session), SESSION_STOPPED);
}

static void calls_and_changes_are_refused(void **state)
{
    (void)state;
    Session session = stopped_session();
    Context context = context_of_frame(&session, NULL);
    TargetValue *result;
    Value value = {0};
    Error error;
    CallOutcome outcome =
        session_call(&session, &(TargetCall){0}, context.deadline, &result, &error);
    assert_refused(outcome != CALL_FAILED, &error, "call the program's code");
    assert_refused(value_assign(&context, &value, &value, &error), &error, "change the program");
    assert_refused(place_deoptimize(&session, (Place){0}, &error), &error, "recompile a method");
    assert_refused(session_jump(&session, (Place){0}, &error), &error, "change the program");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ability_is_judged_alone),
        cmocka_unit_test(running_and_stepping_are_refused),
        cmocka_unit_test(calls_and_changes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
