/* Having a runtime that is about to start wait for a debugger before any managed code runs. */
#pragma once

#include "base/error.h"
#include "target/launch/processes.h"

/* Releasing a Startup lets the runtime go on. Can be released when zeroed. */
typedef struct Startup {
    ProcessKey process;
    void *started; /* Semaphores, or events on Windows. The runtime posts this one if it exists, */
    void *proceed; /* and then waits for this one. */
} Startup;

/* The process must not have started its runtime's debugger yet. */
MUST_CHECK bool startup_init(Startup *startup, ProcessId process, Error *error);
void startup_deinit(Startup *startup);

/* Whether a debugger, in any process, has prepared to meet this process's runtime. */
bool startup_is_awaited(ProcessKey process);

/* Waits until the runtime posts `started`. Fails if the process ends first, or takes a minute. */
MUST_CHECK bool startup_await(const Startup *startup);
