/* Running a program so that it stops at each instruction of some methods, for a face to record. */
#pragma once

#include "debug/session/session.h"

typedef struct Trace {
    Session *session;
    bool with_callees; /* Those in the user's code. */
    Breakpoint *breakpoint;

    /* After a traced method has made a tail call, the address of its caller's frame; or zero. */
    uint64_t tail_caller;
} Trace;

/* Starts the session's target. `method` is named as for a breakpoint. */
MUST_CHECK bool trace_begin(Trace *trace, Span method, Error *error);

/* At a stop: the frame that is about to run a traced instruction; or null. */
const Frame *trace_frame(const Trace *trace);

/* Runs to the next stop; with `is_over`, to the program's end. */
MUST_CHECK bool trace_go_on(Trace *trace, bool is_over, Error *error);
