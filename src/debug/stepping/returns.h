/* What the calls in a step have returned. A result is in the registers only at the machine
 * instruction after its call, so each call gets a breakpoint there. In an exact frame the result is
 * on the stack at the next IL instruction. */
#pragma once

#include "debug/session/threads.h"
#include "target/code.h"

typedef struct CallWatch {
    TargetBreakpoint *handle;
    const char *name; /* Of the callee. */
    Token callee;     /* As the call names it; or zero, if `result` is given. */
    const struct Type *result;
    uint64_t frame_address;
    TargetBreakpoint *before; /* At the call, where other paths lead to `handle` too. */
    bool was_made;
} CallWatch;

typedef struct Returned {
    const char *callee;
    struct Snapshot *value; /* Null if it is unavailable. */
} Returned;

/* Empty and ready for use when zeroed. */
typedef struct Returns {
    VECTOR(CallWatch) watches;
    VECTOR(Returned) values; /* In the order in which the calls returned. */
    bool is_back; /* The callee has returned to optimised code, where the runtime would step on. */
    Arena arena;
} Returns;

void returns_deinit(Returns *returns);

/* Watches the calls in a range of a frame's code, in place of any others. */
void returns_watch(Returns *returns, Session *session, const Frame *frame, IlRange range);

/* Watches the one call that a caller is making. */
void returns_watch_callee(Returns *returns, Session *session, const Frame *callee,
                          const Frame *caller);
void returns_stop_watching(Returns *returns);

/* Call this when the selected thread hits any breakpoint; it may be one that `returns` set. Says
 * whether it has just set `is_back`. */
bool returns_on_breakpoint(Returns *returns, Session *session, const TargetBreakpoint *handle);

/* Takes over the snapshot. */
void returns_add(Returns *returns, Span callee, struct Snapshot *value);
