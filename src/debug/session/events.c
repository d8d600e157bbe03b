#include "debug/session/events.h"

#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "target/lifetime.h"

bool session_await_event(const Session *session, Waitable rival, Deadline deadline)
{
    WaitList sources = {0};
    wait_list_add(&sources, rival);
    target_list_sources(session->target, &sources);
    int milliseconds = deadline_remaining(deadline);
    size_t ready = wait_list_wait(&sources, milliseconds);
    return milliseconds && ready && ready < sources.count;
}

/* The runtime always reports exceptions that reach code marked as user code. The others are needed
 * only without Just My Code, or where those marks are missing. */
void session_choose_events(Session *session)
{
    bool stops_at_exceptions = false;
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        stops_at_exceptions |= (*breakpoint)->kind != BREAK_AT_CODE;
    if (session->threads.count)
        target_choose_events(session->target,
                             stops_at_exceptions &&
                                 (!session->settings.just_my_code || session->lacks_user_marks));
}

static void on_module_loaded(Session *session, TargetModule *module)
{
    const SessionListener *listener = &session->listener;
    bool is_first = !session->modules.count ||
                    (session->modules.count == 1 && session->program && !session->program->handle);
    if (is_first)
        TELL(listener, connected, target_process_id(session->target));
    session_on_module_loaded(session, module);
}

/* Nothing within a func-eval stops the program, least of all the exception that aborts it. */
static void keep_pending(Session *session, const TargetEvent *event)
{
    session_add_thread(session, event->thread);
    if (event->thread != session->abandoned.thread)
        VECTOR_PUSH(&session->pending, *event);
}

static void record_event(Session *session, const TargetEvent *event)
{
    switch (event->kind) {
    case TARGET_EVENT_MODULE_LOADED:
        on_module_loaded(session, event->module);
        break;
    case TARGET_EVENT_MODULE_GREW:
        session_on_module_grew(session, event->module);
        break;
    case TARGET_EVENT_MODULE_SYMBOLS:
        session_on_module_symbols(session, event->module, event->text);
        break;
    case TARGET_EVENT_MODULE_UNLOADED:
        session_on_module_unloaded(session, event->module);
        break;
    case TARGET_EVENT_THREAD_STARTED:
        session_add_thread(session, event->thread);
        break;
    case TARGET_EVENT_THREAD_ENDED:
        session_remove_thread(session, event->thread);
        break;
    case TARGET_EVENT_BREAKPOINT_REFUSED:
        breakpoints_on_refusal(&session->breakpoints, event->breakpoint);
        break;
    case TARGET_EVENT_BREAKPOINT:
        if (!thread_stacks_on_breakpoint(session, event))
            keep_pending(session, event);
        break;
    case TARGET_EVENT_STEP_DONE:
    case TARGET_EVENT_BREAK:
    case TARGET_EVENT_EXCEPTION:
        keep_pending(session, event);
        break;
    default:
        break;
    }
}

TargetEvent session_take_event(Session *session)
{
    const SessionListener *listener = &session->listener;
    TargetEvent event = target_take_event(session->target);
    switch (event.kind) {
    case TARGET_EVENT_LOG:
        TELL(listener, output, OUTPUT_LOG, event.text);
        break;
    case TARGET_EVENT_FAULT:
        notice(&listener->notices,
               "the runtime no longer answers, so process %u cannot be debugged any further; it is "
               "left as it is until you end it or detach",
               target_process_id(session->target));
        break;
    case TARGET_EVENT_EXITED:
        session->has_exited = true;
        break;
    default:
        record_event(session, &event);
    }
    return event;
}
