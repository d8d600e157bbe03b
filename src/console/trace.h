/* `ilk trace`: a line for each instruction that runs, with the stack before it. */
#pragma once

#include "debug/session/settings.h"
#include "debug/workers/worker_main.h"

typedef struct TraceOptions {
    LaunchOptions launch;
    const char *method;
    const char *output; /* Null for standard error. */
    bool as_json, with_callees;
    uint32_t limit; /* Of lines; or zero. */
} TraceOptions;

extern const WorkerFace trace_worker_face;

/* `status` becomes the program's, as a shell would give it. */
MUST_CHECK bool trace_run(const TraceOptions *options, int *status, Error *error);
