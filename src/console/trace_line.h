/* The lines of a trace, as text or as JSON. Each is written at once, so that a trace is whole up to
 * a crash or an interruption. */
#pragma once

#include <stdio.h>

#include "console/trace.h"
#include "debug/modules/disassembly.h"
#include "debug/session/session.h"

typedef struct TraceWriter {
    const TraceOptions *options;
    FILE *stream;
    int failure; /* An errno. */
    uint32_t count;

    /* Of the method that was last written. */
    unsigned module_id;
    uint32_t method;
    Disassembly disassembly;
} TraceWriter;

MUST_CHECK bool trace_writer_init(TraceWriter *writer, const TraceOptions *options, Error *error);
void trace_writer_deinit(TraceWriter *writer);

/* Writes the instructions of the frame's next step: most often one. */
void trace_writer_add(TraceWriter *writer, Session *session, const Frame *frame);

/* Whether it takes no more. */
bool trace_writer_is_done(const TraceWriter *writer);
MUST_CHECK bool trace_writer_finish(TraceWriter *writer, Error *error);
