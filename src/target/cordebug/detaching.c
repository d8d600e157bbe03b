/* Leaving a process to run on alone, at a moment when that is safe. */
#include "target/call.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/scheduling.h"
#include "target/lifetime.h"

enum {
    QUIET_MILLISECONDS = 10,   /* After this long without an event, none is imminent. */
    CALLBACK_MILLISECONDS = 2, /* For a callback that began just before a pause to reach us. */
    DYING_MILLISECONDS = 1000,
};

/* To take a thread past a breakpoint, the runtime points it at a copy of the one instruction, sets
 * it to single-step, and points it back at the trap (DebuggerPatchSkip, in its controller.cpp).
 * Another thread's event can stop the thread in between. A detach then deletes the record of the
 * way back, so the thread runs off the end of the copy, and the program crashes. */
static bool is_passing_breakpoint(Target *target, ICorDebugThread *thread)
{
    ThreadId id = 0;
    ThreadContext context;
    thread_context_init(&context, target_architecture(target), false);
    return COM_SUCCEEDS(ICorDebugThread, GetID, thread, &id) &&
           COM_SUCCEEDS(ICorDebugProcess, GetThreadContext, target->controller, id, context.size,
                        context.bytes) &&
           thread_context_is_single_stepping(&context);
}

static bool has_thread_passing_breakpoint(Target *target)
{
    COM_LOCAL ICorDebugThreadEnum *threads = NULL;
    COM_CALL(ICorDebugController, EnumerateThreads, target->controller, &threads);
    bool is_found = false;
    for (ICorDebugThread *thread; !is_found && COM_NEXT(ICorDebugThreadEnum, threads, &thread);
         com_release(thread))
        is_found = is_passing_breakpoint(target, thread);
    return is_found;
}

/* A thread that throws, logs or loads a module asks whether a debugger is attached, and then waits
 * for a lock, which is taken while the process is stopped. If we detach meanwhile, the thread still
 * reports its event and stops the process, and nobody lets that continue. So we turn off the events
 * that can be turned off, and then let the waiting threads report theirs. */
static void turn_off_events(Target *target)
{
    COM_LOCAL ICorDebugProcess8 *settings = COM_QUERY(ICorDebugProcess8, target->controller);
    COM_CALL(ICorDebugProcess8, EnableExceptionCallbacksOutsideOfMyCode, settings, false);
    COM_CALL(ICorDebugProcess, EnableLogMessages, target->controller, false);
    VECTOR_EACH (each, &target->modules) {
        COM_LOCAL ICorDebugModule2 *module = COM_QUERY(ICorDebugModule2, *each);
        COM_CALL(ICorDebugModule2, SetJMCStatus, module, false, 0, NULL);
    }
}

/* Lets the process run until its next event. That has no kind if the time runs out or the runtime
 * has gone. */
static TargetEvent run_to_event(Target *target, int milliseconds)
{
    target_forget_stop(target);
    while (target->halts)
        target_continue(target);
    if (target->disconnected || !wait_for(callbacks_waitable(target->callbacks), milliseconds))
        return (TargetEvent){0};
    TargetEvent event = target_take_event(target);
    return target->disconnected || event.kind == TARGET_EVENT_FAULT ? (TargetEvent){0} : event;
}

/* The library may have an event that it has not yet passed to us. */
static bool has_event_on_its_way(Target *target)
{
    BOOL is_running = true;
    COM_CALL(ICorDebugController, IsRunning, target->controller, &is_running);
    return !is_running;
}

/* Runs the process until there has been no event for a while, during which every thread has had
 * processor time. A thread that is held after its event has no other. */
static void run_until_quiet(Target *target, Deadline patience, bool holds_threads)
{
    for (bool is_quiet = false; !is_quiet;) {
        CLEANUP(vector_deinit) ThreadTimes times = {0};
        thread_times_read(target->id, &times);
        do {
            TargetEvent event = run_to_event(target, QUIET_MILLISECONDS);
            if (holds_threads && event.thread)
                target_call_hold_thread(target, event.thread);
            is_quiet = !event.kind;
        } while (is_quiet && !target->disconnected && deadline_remaining(patience) &&
                 (process_has_starved_thread(target->id, &times) || has_event_on_its_way(target)));
        is_quiet |= !deadline_remaining(patience);
    }
}

static void run_until_call_ends(Target *target)
{
    TargetEventKind kind;
    do
        kind = run_to_event(target, WAIT_FOREVER).kind;
    while (kind && kind != TARGET_EVENT_CALL_RETURNED && kind != TARGET_EVENT_CALL_THREW);
}

/* One event may be the first of several from its thread, as when an assembly is loaded. */
static bool has_new_event(Target *target)
{
    return target_has_more_events(target) ||
           wait_for(callbacks_waitable(target->callbacks), CALLBACK_MILLISECONDS);
}

/* Fails if the process cannot be paused, as when it is exiting. */
static bool pause_once_quiet(Target *target, Deadline patience, bool holds_threads, Error *error)
{
    run_until_quiet(target, patience, holds_threads);
    if (!target->disconnected && target_pause(target, error))
        return true;
    while (run_to_event(target, DYING_MILLISECONDS).kind)
        continue;
    return false;
}

/* A thread that has compiled a method may be waiting to report that a breakpoint has no place in
 * the new code. It then reads the runtime's record of that breakpoint, even if that has been freed
 * (LockAndSendBreakpointSetError, in its debugger.cpp). So such threads must go first. */
void target_prepare_detach(Target *target)
{
    Error ignored;
    target->frozen.count = 0;
    target_call_release_others(target);
    pause_once_quiet(target, deadline_in(detach_patience_milliseconds), true, &ignored);
}

/* The process is stopped at the start of each round. A process that exits needs no detaching. */
static bool detach_once_safe(Target *target, Error *error)
{
    callbacks_stop_inspecting(target->callbacks);
    turn_off_events(target);
    target_call_release_others(target);
    for (Deadline patience = deadline_in(detach_patience_milliseconds);;) {
        if (!pause_once_quiet(target, patience, false, error))
            return target->disconnected;
        if (has_thread_passing_breakpoint(target) ||
            (has_new_event(target) && deadline_remaining(patience)))
            continue;
        HRESULT result = COM_CALL(ICorDebugController, Detach, target->controller);
        if (result != CORDBG_E_DETACH_FAILED_OUTSTANDING_EVALS)
            return com_check(result, "detach", error);
        run_until_call_ends(target);
        patience = deadline_in(detach_patience_milliseconds);
    }
}

bool target_detach(Target *target, Error *error)
{
    target_forget_stop(target);
    target->old_pipe = debugger_pipe_note(target->id);
    if (!detach_once_safe(target, error)) {
        stream_close(&target->old_pipe);
        return false;
    }
    target->disconnected = true;
    while (is_ready(callbacks_waitable(target->callbacks)))
        target_take_event(target);
    return true;
}
