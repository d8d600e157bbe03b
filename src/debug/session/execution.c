#include "debug/session/execution.h"

#include "debug/breakpoints/arming.h"
#include "debug/breakpoints/triggers.h"
#include "debug/modules/disassembly.h"
#include "debug/modules/loading.h"
#include "debug/rewriting/rewriting.h"
#include "debug/session/events.h"
#include "debug/session/lifetime.h"
#include "debug/session/session_private.h"
#include "os/signals.h"

enum {
    DYING_MILLISECONDS = 100
};

static void announce_stop(Session *session)
{
    session->stop_count++;
    TELL(&session->listener, stopped, &session->stop);
}

static void note_statement(Session *session)
{
    const Frame *frame = stop_was_sought(&session->stop) ? session_frame(session, 0) : NULL;
    session->last_statement = frame && place_has_high_level_source(frame->place)
                                  ? (ShownStatement){frame->address, frame->place.method,
                                                     place_sequence_range(frame->place).range}
                                  : (ShownStatement){0};
}

static void report_stop(Session *session)
{
    step_cancel(&session->step);
    breakpoints_delete_goals(&session->breakpoints);
    session->step.left_frame &= session->stop.reason == STOP_STEP;
    session->state = SESSION_STOPPED;
    session_update_modules(session);
    session_select_thread(session, session->stop.thread);
    note_statement(session);
    if (!stop_was_sought(&session->stop))
        session_select_user_frame(session);
    if (session_stepped_by(session, STEP_BY_INSTRUCTION))
        session_explain_inexact(session, session_frame(session, 0));
    announce_stop(session);
}

/* One place can raise several events: a step's end and any number of breakpoints. The highest
 * StopReason wins, and among breakpoints the lowest number. */
static void propose_stop(Session *session, Stop stop)
{
    const Stop *earlier = &session->stop;
    if (stop.reason > earlier->reason ||
        (stop.reason == earlier->reason && stop.breakpoint < earlier->breakpoint))
        session->stop = stop;
}

/* A Debugger.Break() does not stop again in the statement at which the user has just been. */
static bool repeats_last_stop(Session *session)
{
    ShownStatement last = session->last_statement;
    session->last_statement = (ShownStatement){0};
    const Frame *frame = session_frame(session, 0);
    return frame && frame->address == last.frame_address && frame->place.method == last.method &&
           il_range_holds(last.range, frame->place.offset);
}

static Stop judge_event(Session *session, const TargetEvent *event)
{
    switch (event->kind) {
    case TARGET_EVENT_BREAKPOINT:
        return trigger_breakpoint(session, event);
    case TARGET_EVENT_EXCEPTION:
        return trigger_exception(session, event);
    case TARGET_EVENT_BREAK:
        return repeats_last_stop(session) ? (Stop){0}
                                          : (Stop){.reason = STOP_BREAK, .thread = event->thread};
    default:
        return (Stop){0};
    }
}

/* Takes the pending events of the thread that has waited longest. */
static void judge_next_thread(Session *session)
{
    ThreadId thread = session->pending.items[0].thread;
    CLEANUP(vector_deinit) TargetEvents events = {0};
    VECTOR_EACH (event, &session->pending)
        if (event->thread == thread)
            VECTOR_PUSH(&events, *event);
    VECTOR_REMOVE_IF(event, &session->pending, event->thread == thread);
    session_select_thread(session, thread);
    if (step_is_over(session, events.items, events.count))
        propose_stop(session, (Stop){.reason = STOP_STEP,
                                     .thread = thread,
                                     .in_same_frame = !session->step.left_frame});
    VECTOR_EACH (event, &events)
        propose_stop(session, judge_event(session, event));
    if (!session->stop.reason)
        step_take_up(session);
}

/* Reports a stop or resumes the program. Called when the process is halted with no more events
 * queued. */
static void proceed(Session *session)
{
    session->stop = (Stop){0};
    session->state = SESSION_RUNNING;
    do {
        if (session->settings.never_stops || target_is_terminating(session->target))
            session->pending.count = 0;
        while (session->pending.count && !session->stop.reason && !session->has_exited)
            judge_next_thread(session);
        if (!session->stop.reason)
            session_rewrite_methods(session);
    } while (session->pending.count && !session->stop.reason && !session->has_exited);
    if (session->has_exited)
        return;
    if (session->stop.reason) {
        report_stop(session);
        return;
    }
    breakpoints_make_room(&session->breakpoints);
    session_choose_events(session);
    session->exact.has_run_on = true;
    session_forget_stop(session);
    target_forget_stop(session->target);
    target_continue(session->target);
    thread_stacks_prepare(session);
}

/* An event can come just after a pause. It then waits among the pending ones. */
void session_serve_event(Session *session)
{
    TargetEvent event = session_take_event(session);
    if (event.kind == TARGET_EVENT_FAULT && session->state == SESSION_RUNNING) {
        session_stop_as_paused(session);
        announce_stop(session);
    }
    if (event.kind == TARGET_EVENT_CALL_RETURNED || event.kind == TARGET_EVENT_CALL_THREW)
        session->abandoned = (AbandonedCall){0};
    if (!target_event_halts(&event))
        return;
    if (session->state == SESSION_STOPPED || target_has_more_events(session->target))
        target_continue(session->target);
    else
        proceed(session);
}

static bool check_runnable(const Session *session, Error *error)
{
    return session_require_stop(session, error) &&
           session_require_ability(session, ABILITY_RUN, error);
}

bool session_continue(Session *session, Error *error)
{
    if (!check_runnable(session, error))
        return false;
    step_deinit(&session->step);
    proceed(session);
    return true;
}

/* The debugging library may hang if the program dies during a request, so this gives a signal time
 * to kill the program first. Returns whether it did. */
static bool dies_of_signal(Session *session)
{
    Deadline deadline = deadline_in(DYING_MILLISECONDS);
    while (!session->has_exited && session->state == SESSION_STOPPED &&
           session_await_event(session, NEVER_READY, deadline))
        session_serve_event(session);
    return session->has_exited || session->state != SESSION_STOPPED;
}

/* Continues before sending SIGSTOP, since a suspended runtime could not be told to continue. */
bool session_signal(Session *session, int number, Error *error)
{
    if (signal_always_suspends(number))
        return session_continue(session, error) && target_signal(session->target, number, error);
    return check_runnable(session, error) && target_signal(session->target, number, error) &&
           (dies_of_signal(session) || session_continue(session, error));
}

static void thaw_threads(Session *session)
{
    bool has_frozen = false;
    VECTOR_EACH (thread, &session->threads)
        has_frozen |= target_thread_is_frozen(session->target, thread->id);
    if (!has_frozen)
        return;
    HOLD_UNTIL_SCOPE_ENDS(session);
    VECTOR_EACH (thread, &session->threads)
        target_thread_freeze(session->target, thread->id, false);
}

void session_terminate(Session *session)
{
    thaw_threads(session);
    target_terminate(session->target);
    if (session->state == SESSION_STOPPED && !dies_of_signal(session)) {
        step_deinit(&session->step);
        proceed(session);
    }
}

bool session_step(Session *session, StepOrder order, Error *error)
{
    if (!session_require_ability(session, ABILITY_STEP, error) ||
        !step_begin(session, order, error))
        return false;
    if (order.unit == STEP_BY_INSTRUCTION && order.kind != STEP_OUT)
        session_explain_inexact(session, session_frame(session, 0));
    proceed(session);
    return true;
}

bool session_run_to(Session *session, const Location *location, Error *error)
{
    Place known;
    if (!check_runnable(session, error) || !session_find_place(session, location, &known, error) ||
        !breakpoints_add_goal(&session->breakpoints, location, &session->modules, error))
        return false;
    session_arm_breakpoints(session);
    return session_continue(session, error);
}

/* The main thread, unless only another is in the user's code. */
static void choose_paused_thread(Session *session)
{
    ThreadId main_thread = target_main_thread(session->target);
    session_select_thread(session, main_thread);
    for (size_t i = 0; !session_select_user_frame(session); i++) {
        if (i == session->threads.count) {
            bool has_main = session_thread(session, main_thread) || !i;
            session_select_thread(session, has_main ? main_thread : session->threads.items[0].id);
            return;
        }
        session_select_thread(session, session->threads.items[i].id);
    }
}

void session_stop_as_paused(Session *session)
{
    step_cancel(&session->step);
    breakpoints_delete_goals(&session->breakpoints);
    session->step.left_frame = false;
    session->state = SESSION_STOPPED;
    session_update_modules(session);
    choose_paused_thread(session);
    session->stop = (Stop){.reason = STOP_PAUSE, .thread = session->selected_thread};
}

bool session_pause(Session *session, Error *error)
{
    if (session->state != SESSION_RUNNING || session->has_exited)
        return true;
    if (!target_pause(session->target, error))
        return false;
    session_stop_as_paused(session);
    announce_stop(session);
    return true;
}

Hold session_hold(Session *session)
{
    Error ignored;
    bool is_held = session->state == SESSION_RUNNING && target_pause(session->target, &ignored);
    if (is_held)
        session_update_modules(session);
    return (Hold){is_held ? session : NULL};
}

/* Rewriting may collect events that came just before the pause, which must then be handled. */
void hold_release(Hold *hold)
{
    Session *session = hold->session;
    hold->session = NULL;
    if (!session)
        return;
    session_rewrite_methods(session);
    session_forget_frames(session);
    if (session->pending.count) {
        proceed(session);
        return;
    }
    session_choose_events(session);
    target_continue(session->target);
}
