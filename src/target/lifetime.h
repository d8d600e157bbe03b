/* How a .NET process comes under the debugger, and how it leaves. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "target/handles.h"
#include "target/launch/stack_limit.h"

/* What ilk has prepared for a process that it holds during the runtime's startup. */
typedef struct TargetStart {
    bool is_launched;     /* By this ilk, with which it dies. */
    bool enlarges_stacks; /* See stack_size.h. */
    MainStack main_stack;
    const char *image_log_folder; /* See target/launch/image_log.h. It may be null. */
} TargetStart;

/* Does part of target_catch's work ahead of time, while a launched process is still starting.
 * Returns false if it is too early for that. */
bool target_prepare(uint32_t id);

/* Connects to a process that is held at startup, so that the first events precede any managed code.
 * This and target_attach return null on failure. */
Target *target_catch(uint32_t id, const TargetStart *start, Error *error);

/* The first events report the threads and modules that are there already. */
Target *target_attach(uint32_t id, const Notices *notices, Error *error);

typedef struct StallListener {
    void (*stalled)(void *context);
    void (*detached)(void *context);
    void *context;
} StallListener;

/* The listener is called, on another thread, when a call into the debugging library has waited long
 * for a process that is alive. The call may still return. If the library hangs at the end of a
 * detach, when the process is free already, `detached` is called instead, and then this process
 * exits. Set the listener before connecting. */
void target_listen_for_stalls(StallListener listener);

bool target_was_launched(const Target *target);
bool target_is_alive(const Target *target);

/* Whether the process has turned on .NET 10's runtime-async preview. */
bool target_has_runtime_async(const Target *target);

ThreadId target_process_id(const Target *target);

/* The executable that the process runs; and a path that opens it even if it has been replaced. */
const char *target_executable(const Target *target);
const char *target_executable_link(const Target *target, Arena *arena);

/* A variable of the environment that it was started in; or null. */
const char *target_environment_variable(const Target *target, Arena *arena, const char *name);

MUST_CHECK bool target_signal(Target *target, int number, Error *error);

/* target_terminate sends SIGTERM, and target_is_terminating says whether it has been sent. */
void target_terminate(Target *target);
bool target_is_terminating(const Target *target);

/* Waits until the debugging library has seen the process go, unless it was detached. */
void target_end(Target *target);

/* Runs a stopped process for a moment, after which its breakpoints can be removed safely. Its
 * events are dropped, and target_detach must follow. */
void target_prepare_detach(Target *target);

/* Lets the process run on without the debugger. It must be stopped, with no breakpoint, stepper or
 * kept value.
 *
 * The process runs until detaching is safe. That takes milliseconds, unless a thread is still in a
 * func-eval: then it takes as long as the call. */
MUST_CHECK bool target_detach(Target *target, Error *error);

void target_destroy(Target *target);

typedef struct AttachableProcess {
    uint32_t id;
    const char *command;
} AttachableProcess;

typedef VECTOR(AttachableProcess) AttachableProcesses;

/* Appends the processes whose runtimes accept a debugger from this user. */
void target_list_attachable(Arena *arena, AttachableProcesses *candidates);
