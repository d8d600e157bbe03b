/* Reaching the runtime of a process through its debugger pipes, for this folder alone. The
 * functions that other folders call are declared in lifetime.h. */
#pragma once

#include "base/error.h"
#include "target/handles.h"

/* Has the process's ICorDebug connect to its runtime, which sets `process->controller`. */
MUST_CHECK bool connect_through_links(Target *target, Error *error);
