/* How a .NET process comes under the debugger, and how it leaves. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "target/cordebug/handles.h"
#include "target/cordebug/stack_size.h"

/* What ilk has prepared for a process that it holds while its runtime starts. */
typedef struct ClrStart {
    bool is_launched;     /* By this ilk, with which it dies. */
    bool enlarges_stacks; /* See stack_size.h. */
    MainStack main_stack;
    const char *image_log_folder; /* See target/launch/image_log.h. It may be null. */
} ClrStart;

/* Connects to such a process. Its first events precede any managed code. This and the next give
 * null on a failure. */
ClrProcess *clr_process_catch(uint32_t id, const ClrStart *start, Error *error);

/* The first events report the threads and modules that are there already. */
ClrProcess *clr_process_attach(uint32_t id, const Notices *notices, Error *error);

typedef struct StallListener {
    void (*stalled)(void *context);
    void *context;
} StallListener;

/* The listener is called, on another thread, when a call into the debugging library has waited long
 * for a process that is alive. The call may still return. Set it before connecting. */
void clr_listen_for_stalls(StallListener listener);

bool clr_process_was_launched(const ClrProcess *process);
bool clr_process_is_alive(const ClrProcess *process);

/* Whether it has turned on .NET 10's preview of methods that the runtime makes asynchronous. */
bool clr_process_has_runtime_async(const ClrProcess *process);

ClrThreadId clr_process_id(const ClrProcess *process);

/* The executable that the process runs; and a path that opens it even if it has been replaced. */
const char *clr_process_executable(const ClrProcess *process);
const char *clr_process_executable_link(const ClrProcess *process, Arena *arena);

/* A variable of the environment that it was started in; or null. */
const char *clr_process_variable(const ClrProcess *process, Arena *arena, const char *name);

MUST_CHECK bool clr_process_signal(ClrProcess *process, int number, Error *error);

/* Sends SIGTERM. The second says whether that was done. */
void clr_process_terminate(ClrProcess *process);
bool clr_process_is_terminating(const ClrProcess *process);

/* Waits until the debugging library has seen the process go, unless it was detached. */
void clr_process_end(ClrProcess *process);

/* Lets it run on alone. It must stand still, with no breakpoint, stepper or kept value.
 *
 * The process runs until detaching is safe. That takes milliseconds, unless a thread is still in a
 * call that we have made: then it takes as long as the call. */
MUST_CHECK bool clr_process_detach(ClrProcess *process, Error *error);

void clr_process_destroy(ClrProcess *process);

typedef struct ClrCandidate {
    uint32_t id;
    const char *command;
} ClrCandidate;

typedef VECTOR(ClrCandidate) ClrCandidates;

/* Appends the processes whose runtimes accept a debugger from this user. */
void clr_list_candidates(Arena *arena, ClrCandidates *candidates);
