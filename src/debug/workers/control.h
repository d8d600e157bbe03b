/* The control thread, which alone touches a session. It waits for messages from the runtime and
 * from the faces, and handles one at a time, so the debugger has no locks. */
#pragma once

#include "os/channel.h"
#include "os/signals.h"
#include "os/thread.h"

/* What the control thread serves between requests: in ilk a run, and in a worker a process. */
typedef struct ControlClient {
    /* Adds what to wait for, and gives the longest wait in milliseconds. `serve` follows it. */
    int (*list_sources)(void *context, WaitList *sources);
    void (*serve)(void *context);

    /* Follows each message. Says whether the program is running. */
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

    /* Optional too. It follows each message after which the program is not running. */
    void (*at_rest)(void *context);
    void *at_rest_context;
} Control;

/* Takes charge of the client until control_deinit, which also has it leave its program. So does any
 * signal that would end the process, before it does that; but SIGINT is the face's business. A
 * zeroed Control can be released. There is one at a time. */
MUST_CHECK bool control_init(Control *control, ControlClient client, Error *error);
void control_deinit(Control *control);

/* Has the control thread call `task`. The first waits until that has returned. */
void control_call(Control *control, void (*task)(void *context), void *context);
void control_post(Control *control, void (*task)(void *context), void *context);

/* Waits until the program is not running. */
void control_await_rest(Control *control);

/* Both end any evaluation, and the second also pauses a running program. They do not wait, and may
 * be called from a signal handler. */
void control_cancel(const Control *control);
void control_interrupt(const Control *control);

/* For the control thread, when it waits within a request and `interruptions` has a message. */
void control_take_interruption(Control *control);
