/* Finds and loads the debugging library that belongs to a process's runtime. */
#pragma once

#include "os/shared_library.h"
#include "target/launch/processes.h"

/* Whether the process has loaded a runtime from a file of its own. */
bool process_has_runtime_library(ProcessId process);

/* Also gives the address of the runtime in that process; or gives null on a failure. On Linux we
 * run as that process's user from then on. Only one such library fits into a process, so a worker
 * calls this once. The notices, which may be null, tell of a download. */
SharedLibrary *debugging_library_load(ProcessId process, uint64_t *runtime_address,
                                      const Notices *notices, Error *error);

/* Whether a detach has come so far that the process is free. Only Windows tells. */
bool debugging_library_has_let_go(void);

/* The data access library of the same runtime; or null. */
SharedLibrary *data_access_library_beside(SharedLibrary *debugging_library);
