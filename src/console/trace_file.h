/* Where a trace goes. Each line is written at once, so that a trace is whole up to a crash or an
 * interruption. */
#pragma once

#include <stdio.h>

#include "console/trace.h"

typedef struct TraceFile {
    const TraceOptions *options;
    FILE *stream;
    int failure; /* An errno. */
    uint32_t count;
} TraceFile;

MUST_CHECK bool trace_file_init(TraceFile *file, const TraceOptions *options, Error *error);
void trace_file_deinit(TraceFile *file);

/* The line is given without a newline. */
void trace_file_add(TraceFile *file, Span line);

/* Whether the file accepts no more lines. */
bool trace_file_is_done(const TraceFile *file);
MUST_CHECK bool trace_file_finish(TraceFile *file, Error *error);
