#include "debug/session/events.h"

#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "target/cordebug/lifetime.h"

bool session_await_event(const Session *session, Waitable rival, Deadline deadline)
{
    WaitList sources = {0};
    wait_list_add(&sources, rival);
    clr_process_list_sources(session->process, &sources);
    int milliseconds = deadline_remaining(deadline);
    size_t ready = wait_list_wait(&sources, milliseconds);
    return milliseconds && ready && ready < sources.count;
}

/* The runtime reports by itself the exceptions that meet code which is marked as the user's. */
void session_choose_events(Session *session)
{
    bool stops_at_exceptions = false;
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        stops_at_exceptions |= (*breakpoint)->kind != BREAK_AT_CODE;
    if (session->threads.count)
        clr_process_choose_events(
            session->process,
            stops_at_exceptions && (!session->settings.just_my_code || session->lacks_user_marks));
}

static void on_module_loaded(Session *session, ClrModule *module)
{
    const SessionListener *listener = &session->listener;
    bool is_first = !session->modules.count ||
                    (session->modules.count == 1 && session->program && !session->program->handle);
    if (is_first)
        TELL(listener, connected, clr_process_id(session->process));
    session_on_module_loaded(session, module);
}

static void keep_pending(Session *session, const ClrEvent *event)
{
    session_add_thread(session, event->thread);
    VECTOR_PUSH(&session->pending, *event);
}

static void record_event(Session *session, const ClrEvent *event)
{
    switch (event->kind) {
    case CLR_EVENT_MODULE_LOADED:
        on_module_loaded(session, event->module);
        break;
    case CLR_EVENT_MODULE_GREW:
        session_on_module_grew(session, event->module);
        break;
    case CLR_EVENT_MODULE_SYMBOLS:
        session_on_module_symbols(session, event->module, event->text);
        break;
    case CLR_EVENT_MODULE_UNLOADED:
        session_on_module_unloaded(session, event->module);
        break;
    case CLR_EVENT_THREAD_STARTED:
        session_add_thread(session, event->thread);
        break;
    case CLR_EVENT_THREAD_ENDED:
        session_remove_thread(session, event->thread);
        break;
    case CLR_EVENT_BREAKPOINT_REFUSED:
        breakpoints_on_refusal(&session->breakpoints, event->breakpoint);
        break;
    case CLR_EVENT_BREAKPOINT:
        if (!thread_stacks_on_breakpoint(session, event))
            keep_pending(session, event);
        break;
    case CLR_EVENT_STEP_DONE:
    case CLR_EVENT_BREAK:
    case CLR_EVENT_EXCEPTION:
        keep_pending(session, event);
        break;
    default:
        break;
    }
}

ClrEvent session_take_event(Session *session)
{
    const SessionListener *listener = &session->listener;
    ClrEvent event = clr_process_take_event(session->process);
    switch (event.kind) {
    case CLR_EVENT_LOG:
        TELL(listener, output, OUTPUT_LOG, event.text);
        break;
    case CLR_EVENT_FAULT:
        notice(&listener->notices,
               "the runtime no longer answers, so process %u cannot be debugged any further; it is "
               "left as it is until you end it or detach",
               clr_process_id(session->process));
        break;
    case CLR_EVENT_EXITED:
        session->has_exited = true;
        break;
    default:
        record_event(session, &event);
    }
    return event;
}
