/* Finds and loads the debugging library that belongs to a process's runtime. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Gives a reference to an ICorDebug for the runtime in a process. */
MUST_CHECK bool debugging_library_open(pid_t process, void **debugger, Error *error);
