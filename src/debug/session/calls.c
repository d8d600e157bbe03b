#include "debug/session/calls.h"

#include "debug/session/events.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/member.h"
#include "target/cordebug/lifetime.h"

enum {
    PATIENCE_MILLISECONDS = 200, /* With a call that waits while the other threads are held. */
    ABORT_MILLISECONDS = 1500,
    REPAIR_MILLISECONDS = 5000,
};

static bool ends_call(ClrEventKind kind)
{
    return kind == CLR_EVENT_CALL_RETURNED || kind == CLR_EVENT_CALL_THREW;
}

/* Gives the event that ended the call or the runtime; or none, if we gave up first. */
static ClrEventKind await_end(Session *session, Waitable rival, Deadline deadline)
{
    while (session_await_event(session, rival, deadline)) {
        size_t pending_before = session->pending.count;
        ClrEvent event = session_take_event(session);
        if (event.thread == session->selected_thread)
            session->pending.count = pending_before;
        if (session->pending.count > pending_before)
            clr_call_hold_thread(session->process, event.thread);
        if (ends_call(event.kind) || event.kind == CLR_EVENT_EXITED)
            return event.kind;
        if (clr_event_halts(&event))
            clr_process_continue(session->process);
    }
    return CLR_EVENT_NONE;
}

/* Threads that have come to a breakpoint stay there. */
static void release_others(Session *session, bool aborts)
{
    Error ignored;
    if (!clr_process_pause(session->process, &ignored))
        return;
    clr_call_release_others(session->process);
    VECTOR_EACH (event, &session->pending)
        clr_call_hold_thread(session->process, event->thread);
    if (aborts)
        clr_call_abort(session->process);
    clr_process_continue(session->process);
}

/* A call that waits is most likely waiting for another thread, so then those may run. */
static ClrEventKind run_call(Session *session, Deadline deadline)
{
    ClrEventKind end = CLR_EVENT_NONE;
    bool is_blocked = false;
    while (!end && deadline_remaining(deadline) && !is_ready(session->interruptions)) {
        if (is_blocked) {
            release_others(session, false);
            return await_end(session, session->interruptions, deadline);
        }
        uint32_t milliseconds = MINIMUM(deadline_remaining(deadline), PATIENCE_MILLISECONDS);
        end = await_end(session, session->interruptions, deadline_in(milliseconds));
        is_blocked = !end && clr_call_is_blocked(session->process, session->selected_thread);
    }
    return end;
}

/* The thread stays in the call until its wait is over, and then goes on from where it stopped. */
static void leave_in_call(Session *session, Error *error)
{
    if (clr_process_pause(session->process, error))
        error_format(error, "the call cannot be ended, so the thread stays in it until it returns");
    clr_call_end(session->process);
    session->is_in_call = true;
}

/* The runtime may throw the exception that aborts a call from within its handler of a signal. It
 * then takes the signal to be still on its way, and leaves it blocked, so nothing could interrupt
 * the thread again. A fault unblocks it, so the thread reads address zero, where that is caught. */
static void unblock_interruptions(Session *session)
{
    const Type *marshal = type_core(session, "System.Runtime.InteropServices", "Marshal");
    Method read;
    Error ignored;
    if (!method_find(session, marshal, "ReadByte", "IntPtr", &read, &ignored))
        return;
    ClrValue *zero = clr_literal(session->process, session->selected_thread, ELEMENT_U8, 0);
    ClrCall call = {CLR_CALL_METHOD, read.member.module->handle, member_token(&read.member),
                    .arguments = {.items = &zero, .count = 1}};
    if (!clr_call_begin(session->process, session->selected_thread, &call, &ignored))
        return;
    clr_call_settle_thread(session->process, session->selected_thread);
    clr_process_continue(session->process);
    ClrEventKind end = await_end(session, NEVER_READY, deadline_in(REPAIR_MILLISECONDS));
    if (!end)
        leave_in_call(session, &ignored);
    else if (ends_call(end))
        clr_call_end(session->process);
}

static bool check_callable(const Session *session, Deadline deadline, Error *error)
{
    if (session->has_exited)
        return FAIL(error, "the program has ended");
    if (!session_require_ability(session, ABILITY_CALL, error))
        return false;
    if (session->is_in_call)
        return FAIL(error, "an earlier call has not ended");
    if (is_ready(session->interruptions))
        return FAIL(error, "the evaluation was cancelled");
    return deadline_remaining(deadline) || FAIL(error, "the evaluation ran out of time");
}

CallOutcome session_call(Session *session, const ClrCall *call, Deadline deadline,
                         ClrValue **result, Error *error)
{
    step_set_aside(session);
    if (!check_callable(session, deadline, error) ||
        !clr_call_begin(session->process, session->selected_thread, call, error))
        return CALL_FAILED;
    clr_process_continue(session->process);
    ClrEventKind end = run_call(session, deadline);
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
    *result = clr_call_end(session->process);
    if (!is_aborted)
        return end == CLR_EVENT_CALL_THREW ? CALL_THREW : CALL_RETURNED;
    unblock_interruptions(session);
    bool is_cancelled = is_ready(session->interruptions);
    error_format(error, "the evaluation %s", is_cancelled ? "was cancelled" : "ran out of time");
    return is_cancelled ? CALL_FAILED : CALL_TIMED_OUT;
}
