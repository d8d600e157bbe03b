/* Launching a program so that its runtime waits for a debugger before any managed code runs, and
 * loading the debugging library that belongs to that runtime. */
#pragma once

#include <semaphore.h>

#include "clr/supervisor.h"

/* A zeroed one can be released, which lets the runtime go on. */
typedef struct Startup {
    sem_t *started; /* The runtime posts this one if it exists, */
    sem_t *proceed; /* and then waits for this one. */
} Startup;

/* Runs `dotnet` on an assembly with `arguments`, which end with a null. Returns once the runtime is
 * waiting. The caller releases `supervisor` too, even after a failure. */
MUST_CHECK bool startup_init(Startup *startup, Supervisor *supervisor, const char *assembly,
                             const char *const *arguments, Error *error);
void startup_deinit(Startup *startup);

/* Gives a reference to an ICorDebug for the runtime in a process. */
MUST_CHECK bool debugging_library_open(pid_t process, void **debugger, Error *error);
