/* Following a step through an F# computation expression, such as `task` or `async`.
 *
 * What comes after a `let!` or a `do!` is a closure, which the statement makes and hands to the
 * builder. So the step watches that closure being made, and ends where that very object is called.
 */
#pragma once

#include "debug/session/threads.h"
#include "target/value.h"

typedef struct Continuation {
    Place body;
    TargetBreakpoint *made, *called;
    TargetKeptValue *closure;
} Continuation;

/* Watches nothing when zeroed. */
typedef struct Continuations {
    VECTOR(Continuation) all;
    uint64_t frame_address;
} Continuations;

void continuations_deinit(Continuations *continuations);

/* Watches the closures that a range of the frame's code creates, if it is in a computation
 * expression. */
void continuations_watch(Continuations *continuations, const Frame *frame, IlRange range);

/* Whether a closure has been created, so that the step can go on after its frame returns. */
bool continuations_are_pending(const Continuations *continuations);

/* Call this when the selected thread hits a breakpoint. Returns whether a watched closure is being
 * called. */
bool continuations_on_breakpoint(Continuations *continuations, Session *session,
                                 const TargetBreakpoint *handle);
