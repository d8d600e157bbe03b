/* The control thread, which alone touches a session. It waits for messages from the runtime and
 * from the front ends, and handles one at a time, so the debugger has no locks. */
#pragma once

#include "os/channel.h"
#include "os/signals.h"
#include "os/thread.h"

/* What the control thread serves between requests: in ilk a run, and in a worker a process. */
typedef struct ControlClient {
    /* Adds what to wait for, and gives the longest wait in milliseconds. `serve` follows it. */
    int (*list_sources)(void *context, WaitList *sources);
    void (*serve)(void *context);

    /* Called after each message. Returns whether the program is running. */
    bool (*settle)(void *context);

    /* See control_cancel and control_interrupt. */
    void (*interrupt)(void *context, bool pauses);

    void (*leave)(void *context);
    void *context;
} ControlClient;

typedef struct Control {
    ControlClient client;
    Channel requests;
    Channel interruptions; /* These overtake requests, and end an evaluation. */
    OsThread *thread;      /* Null unless it has started. */
    SignalListener ending_signals;

    /* Optional, and the control thread's own. It is called last when a signal ends the process. */
    void (*farewell)(void *context);
    void *farewell_context;

    /* Optional. Called after each message that leaves the program not running. */
    void (*at_rest)(void *context);
    void *at_rest_context;
} Control;

/* Starts serving the client. control_deinit has the client leave its program, and so does any
 * signal that would end the process, before it takes effect; SIGINT is left to the front end. A
 * zeroed Control can be released. Only one Control may exist at a time. */
MUST_CHECK bool control_init(Control *control, ControlClient client, Error *error);
void control_deinit(Control *control);

/* Both have the control thread call `task`. control_call waits until the task has returned. */
void control_call(Control *control, void (*task)(void *context), void *context);
void control_post(Control *control, void (*task)(void *context), void *context);

/* Waits until the program is not running. */
void control_await_rest(Control *control);

/* Both end any evaluation, and control_interrupt also pauses a running program. They do not wait,
 * and may be called from a signal handler. */
void control_cancel(const Control *control);
void control_interrupt(const Control *control);

/* For the control thread, when it waits within a request and `interruptions` has a message. */
void control_take_interruption(Control *control);
