/* How ilk's command line starts a worker (see worker.h). */
#pragma once

#include "base/error.h"

/* The argument with which ilk runs itself as a worker. */
#define WORKER_OPTION "--worker"

typedef struct WorkerFace WorkerFace;

/* Serves the ilk that has started this process. The list ends with a null. */
MUST_CHECK bool worker_serve(const WorkerFace *const faces[], Error *error);

/* The same for a process that was started with SUPERVISOR_OPTION. */
MUST_CHECK bool worker_supervise(Error *error);
