/* Following a step through an async method, which the runtime's stepper knows nothing of.
 *
 * The PDB says where the method yields and resumes, and its task tells one invocation from another.
 * A resumed method has no caller on the stack. To step out, ilk has the task call
 * Task.NotifyDebuggerOfWaitCompletion in whichever method takes its result. */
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
} Awaits;

void awaits_deinit(Awaits *awaits);

/* Watches this invocation of the frame's method from now on, if the method is async. */
void awaits_watch(Awaits *awaits, Session *session, const Frame *frame);
bool awaits_are_in(const Awaits *awaits, const Frame *frame);

/* Whether the place is in the handler that the compiler wraps around an `async void` method or an
 * async Main. It throws the exception again elsewhere, where nothing can catch it. */
bool place_is_in_fatal_handler(Place place);

typedef enum AwaitNews {
    AWAIT_NOTHING,
    AWAIT_SUSPENDS,
    AWAIT_RESUMED,
    AWAIT_COMPLETED, /* The thread is taking the method's result. */
} AwaitNews;

/* Call this when the selected thread hits any breakpoint; it may be one that `awaits` set. */
AwaitNews awaits_on_breakpoint(Awaits *awaits, Session *session, const TargetBreakpoint *handle);
