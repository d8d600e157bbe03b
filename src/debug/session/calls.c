#include "debug/session/calls.h"

#include "debug/session/events.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/member.h"
#include "target/lifetime.h"

enum {
    PATIENCE_MILLISECONDS = 200, /* How long a call may block before other threads run. */
    ABORT_MILLISECONDS = 1500,
    REPAIR_MILLISECONDS = 5000,
};

static bool ends_call(TargetEventKind kind)
{
    return kind == TARGET_EVENT_CALL_RETURNED || kind == TARGET_EVENT_CALL_THREW;
}

/* Returns the event that ended the func-eval or the process; or TARGET_EVENT_NONE on giving up. */
static TargetEventKind await_end(Session *session, Waitable rival, Deadline deadline)
{
    while (session_await_event(session, rival, deadline)) {
        size_t pending_before = session->pending.count;
        TargetEvent event = session_take_event(session);
        if (event.thread == session->selected_thread)
            session->pending.count = pending_before;
        if (session->pending.count > pending_before)
            target_call_hold_thread(session->target, event.thread);
        if (ends_call(event.kind) || event.kind == TARGET_EVENT_EXITED)
            return event.kind;
        if (target_event_halts(&event))
            target_continue(session->target);
    }
    return TARGET_EVENT_NONE;
}

/* Lets the other threads run during a func-eval, except those with a pending event. */
static void release_others(Session *session, bool aborts)
{
    Error ignored;
    if (!target_pause(session->target, &ignored))
        return;
    target_call_release_others(session->target);
    VECTOR_EACH (event, &session->pending)
        target_call_hold_thread(session->target, event->thread);
    if (aborts)
        target_call_abort(session->target);
    target_continue(session->target);
}

/* A func-eval that blocks is most likely waiting for another thread, so the others are then
 * released. */
static TargetEventKind run_call(Session *session, Deadline deadline)
{
    TargetEventKind end = TARGET_EVENT_NONE;
    bool is_blocked = false;
    while (!end && deadline_remaining(deadline) && !is_ready(session->interruptions)) {
        if (is_blocked) {
            release_others(session, false);
            return await_end(session, session->interruptions, deadline);
        }
        uint32_t milliseconds = MINIMUM(deadline_remaining(deadline), PATIENCE_MILLISECONDS);
        end = await_end(session, session->interruptions, deadline_in(milliseconds));
        is_blocked = !end && target_call_is_blocked(session->target, session->selected_thread);
    }
    return end;
}

/* The thread stays in the call until its wait is over, and then goes on from where it stopped. */
static void leave_in_call(Session *session, Error *error)
{
    if (target_pause(session->target, error))
        error_format(error, "the call cannot be ended, so the thread stays in it until it returns");
    target_call_end(session->target);
    const Frame *frame = session_frame(session, 0);
    session->abandoned = (AbandonedCall){session->selected_thread, frame ? frame->address : 0};
}

/* The runtime may throw the exception that aborts a func-eval from inside its signal handler. The
 * signal then stays blocked, so nothing could interrupt the thread again. Handling a fault unblocks
 * it, so this has the thread read address zero through Marshal.ReadByte, which catches the
 * fault. */
static void unblock_interruptions(Session *session)
{
    const Type *marshal = type_core(session, "System.Runtime.InteropServices", "Marshal");
    MethodInstance read;
    Error ignored;
    if (!method_find(session, marshal, "ReadByte", "IntPtr", &read, &ignored))
        return;
    TargetValue *zero = target_literal(session->target, session->selected_thread, ELEMENT_U8, 0);
    TargetCall call = {TARGET_CALL_METHOD, read.member.module->handle, member_token(&read.member),
                       .arguments = {.items = &zero, .count = 1}};
    if (!target_call_begin(session->target, session->selected_thread, &call, &ignored))
        return;
    target_call_settle_thread(session->target, session->selected_thread);
    target_continue(session->target);
    TargetEventKind end = await_end(session, NEVER_READY, deadline_in(REPAIR_MILLISECONDS));
    if (!end)
        leave_in_call(session, &ignored);
    else if (ends_call(end))
        target_call_end(session->target);
}

static bool check_callable(const Session *session, Deadline deadline, Error *error)
{
    if (session->has_exited)
        return FAIL(error, "the program has ended");
    if (!session_require_ability(session, ABILITY_CALL, error))
        return false;
    if (session->abandoned.thread)
        return FAIL(error, "an earlier call has not ended");
    if (is_ready(session->interruptions))
        return FAIL(error, "the evaluation was cancelled");
    return deadline_remaining(deadline) || FAIL(error, "the evaluation ran out of time");
}

CallOutcome session_call(Session *session, const TargetCall *call, Deadline deadline,
                         TargetValue **result, Error *error)
{
    step_set_aside(session);
    if (!check_callable(session, deadline, error) ||
        !target_call_begin(session->target, session->selected_thread, call, error))
        return CALL_FAILED;
    target_continue(session->target);
    TargetEventKind end = run_call(session, deadline);
    bool is_aborted = !end;
    if (is_aborted) {
        release_others(session, true);
        end = await_end(session, NEVER_READY, deadline_in(ABORT_MILLISECONDS));
    }
    if (!end) {
        leave_in_call(session, error);
        return CALL_TIMED_OUT;
    }
    if (!ends_call(end)) {
        error_format(error, "the program ended during the evaluation");
        return CALL_FAILED;
    }
    *result = target_call_end(session->target);
    if (!is_aborted)
        return end == TARGET_EVENT_CALL_THREW ? CALL_THREW : CALL_RETURNED;
    unblock_interruptions(session);
    bool is_cancelled = is_ready(session->interruptions);
    error_format(error, "the evaluation %s", is_cancelled ? "was cancelled" : "ran out of time");
    return is_cancelled ? CALL_FAILED : CALL_TIMED_OUT;
}
