/* How a .NET process comes under the debugger, and how it leaves. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "os/stream.h"
#include "target/cordebug/handles.h"

typedef enum ClrHosting {
    CLR_HOSTED_BY_DOTNET, /* The command is an assembly and its arguments. */
    CLR_HOSTED_BY_ITSELF, /* It is an executable that loads the runtime. */
    CLR_HOSTED_BELOW,     /* It starts, at some depth, the process that runs the user's code. */
} ClrHosting;

typedef struct ClrLaunch {
    const char *const *command; /* Up to a null. */
    ClrHosting hosting;
    const char *folder; /* Null for the current one. */

    /* Changes to our own environment, up to a null: NAME=VALUE, or NAME to remove it. */
    const char *const *environment;

    /* Then these: each NAME=ITEMS adds to a list that is parted by semicolons. */
    const char *const *additions;

    bool captures_output;  /* It then arrives as events, and standard input is empty. */
    const int *streams;    /* Or else the standard streams, or null for our own. */
    bool takes_interrupts; /* Ctrl-C at our terminal reaches it too. */
    bool enlarges_stacks;  /* See target/cordebug/stack_size.h. */
} ClrLaunch;

/* The process is running on return, and its first events precede any managed code. These give null
 * on a failure. */
ClrProcess *clr_process_launch(const ClrLaunch *launch, Error *error);

/* The first events report the threads and modules that are there already. */
ClrProcess *clr_process_attach(uint32_t id, Error *error);

bool clr_process_was_launched(const ClrProcess *process);
bool clr_process_is_followed(const ClrProcess *process);

/* False once it has died, or the debugging library is lost. */
bool clr_process_answers(const ClrProcess *process);

/* Whether it has turned on .NET 10's preview of methods that the runtime makes asynchronous. */
bool clr_process_has_runtime_async(const ClrProcess *process);

/* Zero until a command has reached the user's code. */
ClrThreadId clr_process_id(const ClrProcess *process);

/* The executable that the process runs; and a path that opens it even if it has been replaced. */
const char *clr_process_executable(const ClrProcess *process);
const char *clr_process_executable_link(const ClrProcess *process, Arena *arena);

/* A variable of the environment that it was started in; or null. */
const char *clr_process_variable(const ClrProcess *process, Arena *arena, const char *name);

/* Sends a signal to the process that is debugged, if there is one yet. */
MUST_CHECK bool clr_process_signal(ClrProcess *process, int number, Error *error);

/* Sends SIGTERM to that process, and to the command that has started it. The second says whether
 * that was done. */
void clr_process_terminate(ClrProcess *process);
bool clr_process_is_terminating(const ClrProcess *process);

/* The process group of a launched program, which a terminal's signals are meant for. */
uint32_t clr_process_group(const ClrProcess *process);

/* The exit is then reported as any other is. */
void clr_process_kill(ClrProcess *process);

/* Kills a process that we launched, and waits until the debugging library has seen it go. */
void clr_process_end(ClrProcess *process);

/* Lets it run on alone. It must stand still, with no breakpoint, stepper or kept value. If a
 * command has started it, that must have ended, and its exit is then reported.
 *
 * The process runs until detaching is safe. That takes milliseconds, unless a thread is still in a
 * call that we have made: then it takes as long as the call. */
MUST_CHECK bool clr_process_detach(ClrProcess *process, Error *error);

/* Ends it too, unless it was detached. */
void clr_process_destroy(ClrProcess *process);

typedef struct ClrCandidate {
    uint32_t id;
    const char *command;
} ClrCandidate;

typedef VECTOR(ClrCandidate) ClrCandidates;

/* Appends the processes whose runtimes accept a debugger from this user. */
void clr_list_candidates(Arena *arena, ClrCandidates *candidates);
