/* Running a program so that it stops at each instruction of some methods, for a front end to
 * record. */
#pragma once

#include "debug/session/session.h"

typedef struct Trace {
    Session *session;
    bool with_callees; /* Also trace callees that are user code. */

    /* After a traced method has made a tail call, the address of its caller's frame; or zero. */
    uint64_t tail_caller;
} Trace;

/* For ilk's own session: sets it up to trace a method, which is named as for a breakpoint. Gives
 * the trace's breakpoint, or null on a failure. Disabling that ends the trace. */
Breakpoint *trace_prepare(Session *session, Span method, bool with_callees, Error *error);

/* At a stop: the frame that is about to run a traced instruction; or null. */
const Frame *trace_frame(const Trace *trace);

/* Runs to the next stop; with `is_over`, to the program's end. */
MUST_CHECK bool trace_go_on(Trace *trace, bool is_over, Error *error);
