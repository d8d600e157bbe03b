/* On Windows, the debugging library is also the process's native debugger. Left to itself, it
 * changes how a program ends in two cases. So two of its calls to the system go through us. */
#pragma once

#include "base/error.h"
#include "os/shared_library.h"

MUST_CHECK bool debug_events_intercept(SharedLibrary *debugging_library, Error *error);
