/* Reaching the runtime of a process through its debugger pipes, for this folder alone. The
 * functions that other folders call are declared in lifetime.h. */
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"
#include "target/cordebug/handles.h"

/* A runtime makes its pipes anew after each debugger. This is how long that may take. */
enum {
    NEW_PIPES_MILLISECONDS = 1000,
    PIPES_CHECK_MICROSECONDS = 5000,
};

/* The path of the pipe from which a process's runtime reads a debugger's requests. */
const char *debugger_pipe(Arena *arena, pid_t id);

/* Has the process's ICorDebug connect to its runtime, which sets `process->controller`. */
MUST_CHECK bool connect_through_links(ClrProcess *process, Error *error);
