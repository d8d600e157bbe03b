/* Following a step through an async method, which the runtime's stepper knows nothing of.
 *
 * The PDB says where the method yields and resumes, and its task tells one invocation from another.
 * A resumed method has no caller on the stack. When it ends, the step goes on in the method that is
 * awaiting it. In case none is yet, ilk also has the task call Task.NotifyDebuggerOfWaitCompletion
 * in whichever method takes its result. */
#pragma once

#include "debug/session/threads.h"
#include "target/value.h"

typedef struct AwaitPoint {
    TargetBreakpoint *yield;
    Place resume;
} AwaitPoint;

/* Watches nothing when zeroed. */
typedef struct Awaits {
    Place method;
    uint64_t frame_address;
    VECTOR(AwaitPoint) points;
    TargetKeptValue *task;
    TargetBreakpoint *resume, *completion;
    VECTOR(TargetBreakpoint *) endings;

    /* The method that gets the result, and the breakpoint at which it resumes. */
    TargetKeptValue *receiver_task;
    TargetBreakpoint *receiver_resume;
} Awaits;

void awaits_deinit(Awaits *awaits);

/* Watches this invocation of the frame's method from now on, if the method is async. */
void awaits_watch(Awaits *awaits, Session *session, const Frame *frame);
bool awaits_are_in(const Awaits *awaits, const Frame *frame);

/* For a step that may leave the delegate of a task, as Task.Run has one: watches for the async
 * method that awaits the task. */
void awaits_watch_task(Awaits *awaits, Session *session, const Frame *frame);

/* Watches for a suspended method to go on. Fails if its PDB does not say where it will. */
MUST_CHECK bool awaits_watch_suspended(Awaits *awaits, Session *session, const Frame *frame);

typedef enum AwaitNews {
    AWAIT_NOTHING,
    AWAIT_SUSPENDS,
    AWAIT_RESUMED,
    AWAIT_COMPLETED, /* The thread is taking the method's result. */
    AWAIT_RECEIVED,  /* The method that awaited the result has resumed. */
} AwaitNews;

/* Call this when the selected thread hits any breakpoint; it may be one that `awaits` set. */
AwaitNews awaits_on_breakpoint(Awaits *awaits, Session *session, const TargetBreakpoint *handle);
