/* A program or a command that ilk has started, and the .NET processes that start below it. None of
 * this needs the runtime's debugging library. */
#pragma once

#include "os/wait.h"
#include "target/handles.h"
#include "target/launch/processes.h"
#include "target/launch_options.h"

typedef struct Launch Launch;

/* Each of `additions` is NAME=ITEMS, and adds to a semicolon-separated list in the environment. A
 * null ends them. Returns null on failure.
 *
 * A launch that follows descendants starts at once, and each of its processes arrives as an event.
 * Any other launch has one process, which waits for launch_release. */
Launch *launch_create(const LaunchOptions *options, Hosting hosting, const char *const *additions,
                      Error *error);

/* Kills the command and its debugged processes, unless launch_finish or launch_let_go was called,
 * and returns when they have gone. */
void launch_destroy(Launch *launch);

/* Once the command has ended: leaves alive whatever still runs. */
void launch_finish(Launch *launch);

/* Lets the program outlive ilk. */
void launch_let_go(Launch *launch);

bool launch_is_followed(const Launch *launch);

/* The id of the program or the command, which leads its process group. */
uint32_t launch_process_id(const Launch *launch);

/* See image_log.h. It may be null. */
const char *launch_image_log_folder(const Launch *launch);

/* launch_release lets a waiting process start its runtime. A debugged process dies with the
 * command, unless launch_disown is called for it. */
void launch_release(Launch *launch, ProcessKey process, bool is_debugged);
void launch_disown(Launch *launch, ProcessKey process);

/* Send the command SIGTERM and SIGKILL. Its end is then an event. */
void launch_terminate(const Launch *launch);
void launch_kill(const Launch *launch);

/* Fails with the reason why the program's runtime never asked for a debugger. */
MUST_CHECK bool launch_explain_no_runtime(Launch *launch, Error *error);

/* Writes to the program's standard input without waiting. An empty span ends that input. */
MUST_CHECK bool launch_give_input(Launch *launch, Span bytes, Error *error);

enum {
    CAPTURED_STREAM_COUNT = 2 /* Standard output, and then standard error. */
};

void launch_list_outputs(const Launch *launch, WaitList *sources);

/* Does not wait. The text lasts until the next call. */
Span launch_take_output(Launch *launch, int stream);

typedef enum LaunchEventKind {
    LAUNCH_NOTHING,
    LAUNCH_ARRIVAL, /* A process with the user's code waits for launch_release. */
    LAUNCH_ENDED,
} LaunchEventKind;

typedef struct LaunchEvent {
    LaunchEventKind kind;
    ProcessKey process;
    bool is_child; /* At any depth, of another process with the user's code. */
    ProcessExit exit;
} LaunchEvent;

void launch_list_events(const Launch *launch, WaitList *sources);

/* Does not wait. */
LaunchEvent launch_take_event(Launch *launch);
