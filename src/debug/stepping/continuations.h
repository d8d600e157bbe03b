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

/* A zeroed one watches nothing. */
typedef struct Continuations {
    VECTOR(Continuation) all;
    uint64_t frame_address;
} Continuations;

void continuations_deinit(Continuations *continuations);

/* Adds those that a range of the frame's code makes, if that is a part of such an expression. */
void continuations_watch(Continuations *continuations, const Frame *frame, IlRange range);

/* Whether one has been made, and so the step has somewhere to go when its frame returns. */
bool continuations_are_pending(const Continuations *continuations);

/* The selected thread has hit a breakpoint. Says whether one of them is being called. */
bool continuations_on_breakpoint(Continuations *continuations, Session *session,
                                 const TargetBreakpoint *handle);
