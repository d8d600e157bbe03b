/* The entry points of the debugging library that belongs to a process's runtime. */
#pragma once

#include <stdint.h>

#include "target/cordebug/com.h"
#include "target/launch/processes.h"

/* Gives a reference to an ICorDebug for the runtime in a process, and where that runtime lies. From
 * then on we run as that process's user: see os/linux/user.h. */
MUST_CHECK bool debugging_library_open(ProcessId process, ICorDebug **debugger,
                                       uint64_t *runtime_address, const Notices *notices,
                                       Error *error);

/* An export of that library, or of the data access library that it loads; or null. */
void *data_access_library_symbol(const char *name);
