/* The small process that stands between the debugger and a program that it launches.
 *
 * The runtime's debugging library reaps the debugger's own children, which would lose the exit
 * code; and a program whose debugger dies stays frozen. So the supervisor is the program's parent.
 * It reports how the program ended, kills it when the debugger goes away for whatever reason, and
 * removes the files that a killed runtime leaves. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/error.h"
#include "clr/handles.h"

enum {
    MOST_LEFTOVERS = 5
};

/* Paths to remove once the program has ended. */
typedef struct Leftovers {
    char paths[MOST_LEFTOVERS][PATH_MAX];
} Leftovers;

/* A zeroed one can be released. */
typedef struct Supervisor {
    pid_t own_id, program_id;
    int socket; /* Becomes readable when the program has ended. */
} Supervisor;

/* Creates the program's process, which waits for supervisor_release before it runs `command`. That
 * is a path and its arguments, up to a null. */
MUST_CHECK bool supervisor_init(Supervisor *supervisor, const char *const *command, Error *error);

/* Kills the program if it still runs, and returns when both processes are gone. */
void supervisor_deinit(Supervisor *supervisor);

void supervisor_release(const Supervisor *supervisor, const Leftovers *leftovers);

/* Has the program killed, and does not wait. */
void supervisor_kill(const Supervisor *supervisor);

/* Waits for the program's end. Call it once. */
ClrExit supervisor_wait(const Supervisor *supervisor);
