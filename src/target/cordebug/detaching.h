/* Leaving a process to run on alone, for this folder alone. The functions that other folders call
 * are declared in lifetime.h. */
#pragma once

#include "target/cordebug/handles.h"

/* After a detach, waits until the runtime has removed the pipes that we used, since the next
 * debugger would try those. Call it once ICorDebug has been terminated, which closes them. */
void await_removal_of_pipe(ClrProcess *process);
