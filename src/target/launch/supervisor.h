/* The small process that stands between the debugger and a program that it launches.
 *
 * The runtime's debugging library reaps the debugger's own children, which would lose the exit
 * code; and a program whose debugger dies stays frozen. So the supervisor is the program's parent.
 * It reports how the program ended, kills it when the debugger goes away for whatever reason, and
 * removes the files that a killed runtime leaves.
 *
 * A terminal sends Ctrl-C to a whole process group. So the program gets a session of its own, where
 * it can still read the terminal, and the supervisor passes on every other signal for the group. */
#pragma once

#include "base/error.h"
#include "os/stream.h"
#include "target/cordebug/event.h"
#include "target/launch/image_log.h"
#include "target/launch/procfs.h"

typedef struct Command {
    const char *path;
    const char *const *arguments, *const *environment; /* Up to a null. */
    const char *folder;                                /* Null for the current one. */
    const int *streams;                                /* Null for our own. */
    bool shares_process_group; /* It stays in ours, and so gets Ctrl-C too. */
    const char *temporary_folder;

    /* The follower's, or null. The supervisor answers it for as long as any of the command's
     * descendants outlives the debugging, since their runtimes wait for that. */
    const Listener *listener;
    const ImageLog *image_log; /* The supervisor removes its files. */
} Command;

/* A zeroed one can be released. */
typedef struct Supervisor {
    pid_t own_id, program_id;
    int socket; /* Becomes readable when the program has ended. */
} Supervisor;

/* Creates the program's process, which waits for supervisor_start before it runs the command. */
MUST_CHECK bool supervisor_init(Supervisor *supervisor, const Command *command, Error *error);

/* Kills the program if it still runs, and returns when that is gone. */
void supervisor_deinit(Supervisor *supervisor);

void supervisor_start(const Supervisor *supervisor);

/* Has a .NET process below the program killed whenever the program is, and its files removed. If
 * it is the debugged one, the program counts as running until both have ended. */
void supervisor_adopt(const Supervisor *supervisor, ProcessKey descendant, bool is_debugged);

/* After CLR_EVENT_COMMAND_ENDED: ends the run, and leaves the debugged process alive. */
void supervisor_disown_debugged(const Supervisor *supervisor);

/* Has the program killed, and does not wait. */
void supervisor_kill(const Supervisor *supervisor);

/* Lets the program outlive the debugger, and zeroes the supervisor. */
void supervisor_let_go(Supervisor *supervisor);

/* Waits for CLR_EVENT_COMMAND_ENDED or CLR_EVENT_EXITED. Do not call it after the second. */
ClrEvent supervisor_wait(const Supervisor *supervisor);
