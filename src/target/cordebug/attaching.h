/* Reaching the runtime of a process through its debugger pipes, for this folder alone. The
 * functions that other folders call are declared in lifetime.h. */
#pragma once

#include "base/error.h"
#include "target/handles.h"

/* Has the target's ICorDebug connect to the runtime, which sets `target->controller`. */
MUST_CHECK bool connect_through_links(Target *target, Error *error);
