#include "debug/execution.h"

#include "clr/code.h"
#include "debug/stepping.h"

static void resume(Session *session)
{
    session_forget_frames(session);
    if (session->state == SESSION_STOPPED || !session->stop.reason)
        session->stop = (Stop){0};
    session->state = SESSION_RUNNING;
    clr_process_continue(session->process);
}

bool session_continue(Session *session, Error *error)
{
    if (!session_require_stop(session, error))
        return false;
    resume(session);
    return true;
}

bool session_step(Session *session, StepKind kind, Error *error)
{
    return step_begin(session, kind, error) && session_continue(session, error);
}

/* Selects the innermost frame of the user's code, and says whether there is one. */
static bool select_user_frame(Session *session)
{
    const Frame *frame;
    for (size_t number = 0; (frame = session_frame(session, number)); number++)
        if (frame->place.module->is_user_code) {
            session->selected_frame = number;
            return true;
        }
    return false;
}

static void report_stop(Session *session)
{
    step_cancel(session);
    session->step.left_frame &= session->stop.reason == STOP_STEP;
    session->state = SESSION_STOPPED;
    if (session->stop.reason != STOP_STEP && session->stop.reason != STOP_BREAKPOINT)
        select_user_frame(session);
    session->listener.stopped(session->listener.context, &session->stop);
}

static void look_at_thread(Session *session, ClrThreadId thread)
{
    session_forget_frames(session);
    session->stop.thread = thread;
}

/* The main thread, unless only another is in the user's code. */
static void choose_paused_thread(Session *session)
{
    ClrThreadId main_thread = clr_process_id(session->process);
    CLEANUP(vector_deinit) ClrThreadIds threads = {0};
    VECTOR_PUSH(&threads, main_thread);
    clr_process_threads(session->process, &threads);
    VECTOR_EACH (thread, &threads) {
        look_at_thread(session, *thread);
        if (select_user_frame(session))
            return;
    }
    look_at_thread(session, main_thread);
}

void session_pause(Session *session)
{
    if (session->state != SESSION_RUNNING || session->stop.reason)
        return;
    Error error;
    if (!clr_process_pause(session->process, &error)) {
        notice(&session->listener.notices, "%s", error.message);
        return;
    }
    session->stop = (Stop){.reason = STOP_PAUSE};
    choose_paused_thread(session);
    report_stop(session);
}

static DebugModule *read_loaded_module(Session *session, ClrModule *handle, const char *path)
{
    DebugModule *module = debug_module_create(path);
    module->handle = handle;
    Error error;
    if (!*path || !clr_module_has_file(handle))
        debug_module_read_memory(module, session->process);
    else if (!debug_module_read_file(module, &error))
        notice(&session->listener.notices, "%s", error.message);
    if (*module->symbols_problem)
        notice(&session->listener.notices, "%s has no source lines: %s", path,
               module->symbols_problem);
    VECTOR_PUSH(&session->modules, module);

    module->is_user_code = debug_module_is_built_here(module);
    if (breakpoints_enter_module(&session->breakpoints, module) &&
        !debug_module_is_precompiled(module))
        module->is_user_code = true;
    return module;
}

static void on_module_loaded(Session *session, ClrModule *handle)
{
    CLEANUP(buffer_deinit) Buffer path = {0};
    clr_module_path(handle, &path);
    DebugModule *module = session->program;
    if (!module->handle && file_same(buffer_string(&path), module->module.path))
        module->handle = handle;
    else
        module = read_loaded_module(session, handle, buffer_string(&path));
    if (module->is_user_code)
        clr_module_make_debuggable(handle);
    if (module == session->program)
        clr_process_ignore_foreign_exceptions(session->process);
    breakpoints_arm(&session->breakpoints);
}

static void on_module_unloaded(Session *session, const ClrModule *handle)
{
    DebugModule *module = debug_modules_find(&session->modules, handle);
    if (module && module != session->program)
        session_drop_module(session, module);
}

/* One place can raise several events: a step's end and any number of breakpoints. The weightiest
 * gives the reason, and of breakpoints the oldest. */
static void propose_stop(Session *session, Stop stop)
{
    const Stop *earlier = &session->stop;
    if (stop.reason > earlier->reason ||
        (stop.reason == earlier->reason && stop.breakpoint < earlier->breakpoint)) {
        session->stop = stop;
        look_at_thread(session, stop.thread);
    }
}

static void on_breakpoint(Session *session, const ClrEvent *event)
{
    const Breakpoint *breakpoint = breakpoints_on_hit(&session->breakpoints, event->breakpoint);
    if (breakpoint)
        propose_stop(session, (Stop){.reason = STOP_BREAKPOINT,
                                     .thread = event->thread,
                                     .breakpoint = breakpoint->number});
}

static void on_step_done(Session *session, const ClrEvent *event)
{
    if (event->stepper != session->step.handle || session->stop.reason)
        return;
    look_at_thread(session, event->thread);
    if (step_is_over(session, event->changed_frame)) {
        session->stop.reason = STOP_STEP;
        session->stop.in_same_frame = !session->step.left_frame;
    }
}

static void handle_event(Session *session, const ClrEvent *event)
{
    switch (event->kind) {
    case CLR_EVENT_MODULE_LOADED:
        on_module_loaded(session, event->module);
        break;
    case CLR_EVENT_MODULE_UNLOADED:
        on_module_unloaded(session, event->module);
        break;
    case CLR_EVENT_BREAKPOINT:
        on_breakpoint(session, event);
        break;
    case CLR_EVENT_BREAKPOINT_REFUSED:
        breakpoints_on_refusal(&session->breakpoints, event->breakpoint);
        break;
    case CLR_EVENT_STEP_DONE:
        on_step_done(session, event);
        break;
    case CLR_EVENT_BREAK:
        propose_stop(session, (Stop){.reason = STOP_BREAK, .thread = event->thread});
        break;
    case CLR_EVENT_UNHANDLED_EXCEPTION:
        propose_stop(session, (Stop){.reason = STOP_EXCEPTION, .thread = event->thread});
        break;
    default:
        break;
    }
}

void session_take_event(Session *session)
{
    ClrEvent event = clr_process_take_event(session->process);
    if (event.kind == CLR_EVENT_FAULT) {
        notice(&session->listener.notices, "the runtime's debugging library has lost the program");
        clr_process_kill(session->process);
        return;
    }
    handle_event(session, &event);
    if (session->stop.reason &&
        !clr_process_has_more_events(session->process, session->stop.thread))
        report_stop(session);
    else
        resume(session);
}

void session_take_exit(Session *session)
{
    ClrExit exit = clr_process_take_exit(session->process);
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        if (!(*breakpoint)->was_bound)
            notice(&session->listener.notices,
                   "breakpoint %u was never set: no module that was loaded has %s",
                   (*breakpoint)->number, (*breakpoint)->text);
    session_kill(session);
    session->listener.exited(session->listener.context, exit);
}
