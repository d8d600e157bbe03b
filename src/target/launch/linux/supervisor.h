/* The small process that stands between the debugger and a program that it launches.
 *
 * A program whose debugger dies stays frozen. So the supervisor is the program's parent.
 * It reports how the program ended, kills it when the debugger goes away for whatever reason, and
 * removes the files that a killed runtime leaves.
 *
 * A terminal sends Ctrl-C to a whole process group. So the program gets a session of its own, where
 * it can still read the terminal, and the supervisor passes on every other signal for the group. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "os/stream.h"
#include "target/handles.h"
#include "target/launch/image_log.h"
#include "target/launch/processes.h"

typedef struct SupervisedCommand {
    const char *path;
    const char *const *arguments, *const *environment; /* Up to a null. */
    const char *folder;                                /* Null for the current one. */
    const Stream *streams;                             /* Null for our own. */
    bool shares_process_group; /* It stays in ours, and so gets Ctrl-C too. */
    const char *temporary_folder;

    /* The diagnostic port's, or null. The supervisor answers it for as long as any of the command's
     * descendants outlives the debugging, since their runtimes wait for that. */
    const Listener *listener;
    const ImageLog *image_log; /* The supervisor removes its files. */
} SupervisedCommand;

/* Can be released when zeroed. */
typedef struct Supervisor {
    pid_t own_id, program_id;
    int socket;
} Supervisor;

/* Creates the program's process, which waits for supervisor_start before it runs the command. */
MUST_CHECK bool supervisor_init(Supervisor *supervisor, const SupervisedCommand *command,
                                Error *error);

/* Kills the program if it still runs, and returns when that is gone. */
void supervisor_deinit(Supervisor *supervisor);

void supervisor_start(const Supervisor *supervisor);

/* supervisor_adopt has a .NET process below the program killed whenever the program is, and its
 * files removed. supervisor_disown undoes that. */
void supervisor_adopt(const Supervisor *supervisor, ProcessKey descendant);
void supervisor_disown(const Supervisor *supervisor, ProcessKey descendant);

/* Call this once the program has ended, so that its surviving descendants are not killed. */
void supervisor_spare(const Supervisor *supervisor);

/* Has the program killed, and does not wait. */
void supervisor_kill(const Supervisor *supervisor);

/* Lets the program outlive the debugger, and zeroes the supervisor. */
void supervisor_let_go(Supervisor *supervisor);

/* It is ready once the program has ended. */
Waitable supervisor_waitable(const Supervisor *supervisor);

/* Waits for the program's end. Call it once. */
ProcessExit supervisor_wait(const Supervisor *supervisor);
