/* Following a step through an async method, which the runtime knows nothing of.
 *
 * The PDB says where the method yields and resumes. One run of it is told from the others by its
 * task. Once it has been resumed it has no caller on the stack; the way out is then to have the
 * task call Task.NotifyDebuggerOfWaitCompletion in whichever method takes its result. */
#pragma once

#include "debug/session/threads.h"
#include "target/value.h"

typedef struct AwaitPoint {
    TargetBreakpoint *yield;
    Place resume;
} AwaitPoint;

/* A zeroed one watches nothing. */
typedef struct Awaits {
    Place method;
    uint64_t frame_address;
    VECTOR(AwaitPoint) points;
    TargetKeptValue *task;
    TargetBreakpoint *resume, *completion;
} Awaits;

void awaits_deinit(Awaits *awaits);

/* Watches this run of the frame's method from now on, if that is an async one. */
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

/* The selected thread has hit a breakpoint, which may be one of ours. */
AwaitNews awaits_on_breakpoint(Awaits *awaits, Session *session, const TargetBreakpoint *handle);
