/* Waiting until a process that we did not launch is ready for a debugger. */
#pragma once

#include "target/launch/processes.h"

/* A runtime makes its pipes anew after each debugger. This is how long that may take. */
enum {
    NEW_PIPES_MILLISECONDS = 1000,
    PIPES_CHECK_MICROSECONDS = 5000,
};

/* Whether its runtime has a pipe that we may write to. */
bool process_accepts_debugger(ProcessId id);

/* A process that has only just started gets a few seconds in which to start a runtime. Fails, with
 * the reason, if no runtime comes to accept a debugger. */
MUST_CHECK bool process_await_runtime(ProcessId id, Error *error);
