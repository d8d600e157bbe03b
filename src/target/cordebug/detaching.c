/* Leaving a process to run on alone, at a moment when that is safe. */
#include "target/cordebug/call.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"

enum {
    TRAP_FLAG = 0x100, /* In EFLAGS: the processor traps after the next instruction. */
    LONGEST_RUN_MILLISECONDS = 1000,
};

/* To take a thread past a breakpoint, the runtime points it at a copy of the one instruction, sets
 * the trap flag, and points it back at the trap (DebuggerPatchSkip, in its controller.cpp). Another
 * thread's event can stop the thread in between. A detach then deletes the record of the way back,
 * so the thread runs off the end of the copy, and the program crashes. */
static bool is_passing_breakpoint(ClrProcess *process, ICorDebugThread *thread)
{
    ClrThreadId id = 0;
    ThreadContext context = {.parts = CONTEXT_CONTROL_AND_INTEGERS};
    return COM_SUCCEEDS(ICorDebugThread, GetID, thread, &id) &&
           COM_SUCCEEDS(ICorDebugProcess, GetThreadContext, process->controller, id, sizeof context,
                        &context) &&
           context.flags & TRAP_FLAG;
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

/* Lets every thread run, and passes over the events, until the time is up, a call has ended or the
 * runtime has gone. */
static void run_unobserved(ClrProcess *process, int milliseconds)
{
    Waitable events = callbacks_waitable(process->callbacks);
    Deadline deadline = deadline_in((uint32_t)MAXIMUM(milliseconds, 0));
    clr_call_release_others(process);
    for (ClrEventKind kind = CLR_EVENT_NONE; !process->disconnected && kind != CLR_EVENT_FAULT &&
                                             kind != CLR_EVENT_CALL_RETURNED &&
                                             kind != CLR_EVENT_CALL_THREW;) {
        clr_process_forget_stop(process);
        while (process->halts)
            clr_process_continue(process);
        int remaining = milliseconds == WAIT_FOREVER ? WAIT_FOREVER : deadline_remaining(deadline);
        if (!remaining || !wait_for(events, remaining))
            return;
        kind = clr_process_take_event(process).kind;
    }
}

/* With no breakpoint or step left, a thread only needs some processor time to get clear. The
 * runtime itself refuses to detach until a call that we have made has ended. */
static bool detach_once_safe(ClrProcess *process, Error *error)
{
    for (int milliseconds = 2;;
         milliseconds = MINIMUM(2 * milliseconds, LONGEST_RUN_MILLISECONDS)) {
        if (has_thread_passing_breakpoint(process)) {
            run_unobserved(process, milliseconds);
        } else {
            HRESULT result = COM_CALL(ICorDebugController, Detach, process->controller);
            if (result != CORDBG_E_DETACH_FAILED_OUTSTANDING_EVALS)
                return com_check(result, "detach", error);
            run_unobserved(process, WAIT_FOREVER);
        }
        if (process->disconnected)
            return true;
        if (!clr_process_pause(process, error))
            return false;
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
