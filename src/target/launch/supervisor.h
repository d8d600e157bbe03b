/* What stands between the debugger and a program that it launches.
 *
 * A program whose debugger dies stays frozen. So the supervisor reports how the program ended, and
 * kills it when the debugger goes away for whatever reason. It also keeps Ctrl-C from the program.
 */
#pragma once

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
    Stream other_end_of_input;                         /* See LaunchOptions. */
    bool shares_process_group; /* It stays in ours, and so gets Ctrl-C too. */
    const char *temporary_folder;

    /* The diagnostic port's, or null. The supervisor answers it for as long as any of the command's
     * descendants outlives the debugging, since their runtimes wait for that. */
    const Listener *listener;
    const ImageLog *image_log; /* The supervisor removes its files. */
} SupervisedCommand;

/* Can be released when zeroed. */
typedef struct Supervisor {
    ProcessId program_id;
    struct Supervision *state; /* Each system's own. */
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

/* On Windows, a second run of ilk answers the diagnostic port once the debugger has gone. This is
 * its work. It fails unless supervisor_init has started the process. */
MUST_CHECK bool supervisor_serve(void);
