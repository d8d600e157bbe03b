/* What the calls in a step have returned. The runtime can say so only at the machine instruction
 * after a call, so each call gets a breakpoint there. In an exact frame the result is on the stack
 * at the next IL instruction. */
#pragma once

#include "debug/session/threads.h"
#include "target/value.h"

typedef struct CallWatch {
    TargetBreakpoint *handle;
    Place call;
    Token callee;
    uint64_t frame_address;
    TargetBreakpoint *before; /* At the call, where other paths lead to `handle` too. */
    bool was_made;
} CallWatch;

typedef struct Returned {
    const char *callee;
    TargetKeptValue *value;

    /* A struct cannot be kept. It can be read for as long as it lies on this frame's stack. */
    Place place;
    uint64_t frame_address;
    Token call;
} Returned;

/* Empty and ready for use when zeroed. */
typedef struct Returns {
    VECTOR(CallWatch) watches;
    VECTOR(Returned) values; /* In the order in which the calls returned. */
    Arena arena;
} Returns;

void returns_deinit(Returns *returns);

/* Watches the calls in a range of a frame's code, in place of any others. */
void returns_watch(Returns *returns, const Frame *frame, IlRange range);
void returns_stop_watching(Returns *returns);

/* Call this when the selected thread hits any breakpoint; it may be one that `returns` set. */
void returns_on_breakpoint(Returns *returns, Session *session, const TargetBreakpoint *handle);

void returns_add(Returns *returns, Span callee, TargetValue *value);

struct Value;
struct Value returned_value(Session *session, const Returned *returned);
