#include "debug/session/lifetime.h"

#include "debug/modules/dynamic_method.h"
#include "debug/modules/loading.h"
#include "debug/modules/overwritten.h"
#include "debug/session/events.h"
#include "debug/session/execution.h"
#include "debug/session/session_private.h"

enum {
    ATTACH_MILLISECONDS = 30000
};

bool session_load(Session *session, Error *error)
{
    Hosting hosting;
    return session_read_program(session, &hosting, error);
}

bool session_catch(Session *session, uint32_t process_id, const TargetStart *start, Error *error)
{
    session->target = target_catch(process_id, start, error);
    if (session->target)
        session->state = SESSION_RUNNING;
    return session->target;
}

bool session_stop_at_entry(Session *session, Error *error)
{
    return breakpoints_add_goal(&session->breakpoints, &(Location){.kind = LOCATION_ENTRY},
                                &session->modules, error);
}

/* Takes the events with which the runtime describes the process after an attach. Nothing marks the
 * last of them, but they come in one batch, which includes the modules. */
static bool take_first_events(Session *session, Error *error)
{
    Deadline deadline = deadline_in(ATTACH_MILLISECONDS);
    while (!session->has_exited && session_await_event(session, NEVER_READY, deadline)) {
        TargetEvent event = session_take_event(session);
        if (event.kind == TARGET_EVENT_FAULT)
            break;
        if (!target_event_halts(&event))
            continue;
        if (session->modules.count && !target_has_more_events(session->target))
            return true;
        target_continue(session->target);
    }
    return FAIL(error, "the process %s", session->has_exited ? "has ended" : "does not answer");
}

bool session_attach(Session *session, uint32_t process_id, Error *error)
{
    session->target = target_attach(process_id, &session->listener.notices, error);
    if (!session->target)
        return false;
    session->state = SESSION_RUNNING;
    if (!take_first_events(session, error)) {
        session_leave(session);
        return false;
    }
    session_find_overwritten(session);
    if (session->settings.no_precompiled || session->settings.no_optimize)
        notice(&session->listener.notices,
               "it is too late for --no-precompiled and --no-optimize in the modules that are "
               "loaded; try 'deoptimize METHOD'");
    session_stop_as_paused(session);
    return true;
}

static void forget_runtime(Session *session)
{
    step_deinit(&session->step);
    breakpoints_delete_goals(&session->breakpoints);
    breakpoints_forget_addresses(&session->breakpoints);
    scratch_deinit(&session->scratch);
    exact_reset(&session->exact);
    map_deinit(&session->inliners_checked);
    session->inliners_checked = (Map){0};
    session->breakpoints.room = 0;
    session_drop_modules(session, NULL);
    while (session->threads.count)
        session_remove_thread(session, VECTOR_LAST(&session->threads)->id);
    session->other_threads = 0;
    session->pending.count = 0;
    session->lacks_user_marks = false;
    session->abandoned = (AbandonedCall){0};
    session_forget_stop(session);
    dynamic_methods_forget(session);
}

static void end_process(Session *session)
{
    target_end(session->target);
    forget_runtime(session);
    target_destroy(session->target);
    session->target = NULL;
    session->state = SESSION_IDLE;
    session->has_exited = false;
}

static bool detach_once_safe(Session *session, Error *error)
{
    if (!target_pause(session->target, error))
        return false;
    session_forget_stop(session);
    target_prepare_detach(session->target);
    forget_runtime(session);
    bool is_detached = target_detach(session->target, error);
    end_process(session);
    return is_detached;
}

bool session_detach(Session *session, Error *error)
{
    if (!session->target)
        return session_require_stop(session, error);
    if (session->abandoned.thread)
        return FAIL(error, "cannot detach while a thread is in a call that could not be ended");
    return detach_once_safe(session, error);
}

void session_leave(Session *session)
{
    Error error;
    if (session->target && !session->has_exited && !target_was_launched(session->target) &&
        !detach_once_safe(session, &error))
        notice(&session->listener.notices, "%s", error.message);
    if (session->target)
        end_process(session);
}

void session_settle_exit(Session *session)
{
    if (session->has_exited)
        end_process(session);
}
