/* Leaving a process to run on alone, at a moment when that is safe. */
#include "target/cordebug/call.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/scheduling.h"

enum {
    QUIET_MILLISECONDS = 10,      /* So long without an event, no thread is about to report one. */
    PATIENCE_MILLISECONDS = 3000, /* With a program that is never quiet. */
    DYING_MILLISECONDS = 1000,
};

/* To take a thread past a breakpoint, the runtime points it at a copy of the one instruction, sets
 * it to single-step, and points it back at the trap (DebuggerPatchSkip, in its controller.cpp).
 * Another thread's event can stop the thread in between. A detach then deletes the record of the
 * way back, so the thread runs off the end of the copy, and the program crashes. */
static bool is_passing_breakpoint(ClrProcess *process, ICorDebugThread *thread)
{
    ClrThreadId id = 0;
    ThreadContext context;
    thread_context_init(&context, clr_process_architecture(process), false);
    return COM_SUCCEEDS(ICorDebugThread, GetID, thread, &id) &&
           COM_SUCCEEDS(ICorDebugProcess, GetThreadContext, process->controller, id, context.size,
                        context.bytes) &&
           thread_context_is_single_stepping(&context);
}

static bool has_thread_passing_breakpoint(ClrProcess *process)
{
    COM_LOCAL ICorDebugThreadEnum *threads = NULL;
    COM_CALL(ICorDebugController, EnumerateThreads, process->controller, &threads);
    bool is_found = false;
    for (ICorDebugThread *thread; !is_found && COM_NEXT(ICorDebugThreadEnum, threads, &thread);
         com_release(thread))
        is_found = is_passing_breakpoint(process, thread);
    return is_found;
}

/* A thread that throws, logs or loads a module asks whether a debugger is attached, and then waits
 * for a lock, which is taken while the process is stopped. If we detach meanwhile, the thread still
 * reports its event and stops the process, and nobody lets that continue. So we turn off the events
 * that can be turned off, and then let the waiting threads report theirs. */
static void turn_off_events(ClrProcess *process)
{
    COM_LOCAL ICorDebugProcess8 *settings = COM_QUERY(ICorDebugProcess8, process->controller);
    COM_CALL(ICorDebugProcess8, EnableExceptionCallbacksOutsideOfMyCode, settings, false);
    COM_CALL(ICorDebugProcess, EnableLogMessages, process->controller, false);
    VECTOR_EACH (each, &process->modules) {
        COM_LOCAL ICorDebugModule2 *module = COM_QUERY(ICorDebugModule2, *each);
        COM_CALL(ICorDebugModule2, SetJMCStatus, module, false, 0, NULL);
    }
}

/* Lets the process run until its next event, and gives that event's kind; or none if the time runs
 * out or the runtime has gone. */
static ClrEventKind run_to_event(ClrProcess *process, int milliseconds)
{
    clr_process_forget_stop(process);
    while (process->halts)
        clr_process_continue(process);
    if (process->disconnected || !wait_for(callbacks_waitable(process->callbacks), milliseconds))
        return CLR_EVENT_NONE;
    ClrEventKind kind = clr_process_take_event(process).kind;
    return process->disconnected || kind == CLR_EVENT_FAULT ? CLR_EVENT_NONE : kind;
}

/* Runs it until there has been no event for a while, in which each thread has had its turn. */
static void run_until_quiet(ClrProcess *process, Deadline patience)
{
    for (bool is_quiet = false; !is_quiet;) {
        CLEANUP(vector_deinit) ThreadTimes times = {0};
        thread_times_read(process->id, &times);
        do
            is_quiet = !run_to_event(process, QUIET_MILLISECONDS);
        while (is_quiet && !process->disconnected && deadline_remaining(patience) &&
               process_has_starved_thread(process->id, &times));
        is_quiet |= !deadline_remaining(patience);
    }
}

static void run_until_call_ends(ClrProcess *process)
{
    ClrEventKind kind;
    do
        kind = run_to_event(process, WAIT_FOREVER);
    while (kind && kind != CLR_EVENT_CALL_RETURNED && kind != CLR_EVENT_CALL_THREW);
}

/* One event may be the first of several from its thread, as when an assembly is loaded. */
static bool has_new_event(ClrProcess *process)
{
    return clr_process_has_more_events(process) || is_ready(callbacks_waitable(process->callbacks));
}

/* The process stands still at the start of each round. One that ends needs no detaching. */
static bool detach_once_safe(ClrProcess *process, Error *error)
{
    turn_off_events(process);
    clr_call_release_others(process);
    for (Deadline patience = deadline_in(PATIENCE_MILLISECONDS);;) {
        run_until_quiet(process, patience);
        if (process->disconnected || !clr_process_pause(process, error)) {
            while (run_to_event(process, DYING_MILLISECONDS))
                continue;
            return process->disconnected;
        }
        if (has_thread_passing_breakpoint(process) ||
            (has_new_event(process) && deadline_remaining(patience)))
            continue;
        HRESULT result = COM_CALL(ICorDebugController, Detach, process->controller);
        if (result != CORDBG_E_DETACH_FAILED_OUTSTANDING_EVALS)
            return com_check(result, "detach", error);
        run_until_call_ends(process);
        patience = deadline_in(PATIENCE_MILLISECONDS);
    }
}

bool clr_process_detach(ClrProcess *process, Error *error)
{
    clr_process_forget_stop(process);
    process->old_pipe = debugger_pipe_note(process->id);
    if (!detach_once_safe(process, error)) {
        stream_close(&process->old_pipe);
        return false;
    }
    process->disconnected = true;
    while (is_ready(callbacks_waitable(process->callbacks)))
        clr_process_take_event(process);
    return true;
}
