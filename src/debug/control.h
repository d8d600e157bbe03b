/* The control thread, which alone touches a session. It waits for messages from the runtime and
 * from the faces, and handles one at a time, so the debugger has no locks. */
#pragma once

#include <pthread.h>

#include "base/channel.h"
#include "debug/session.h"

typedef struct Control {
    Session *session;
    Channel requests;
    pthread_t thread;
    bool is_started;
} Control;

/* Takes charge of the session until control_deinit, which also kills its program. A zeroed Control
 * can be released. */
MUST_CHECK bool control_init(Control *control, Session *session, Error *error);
void control_deinit(Control *control);

/* Has the control thread call `task`, and waits until that has returned. */
void control_call(Control *control, void (*task)(void *context), void *context);

/* Waits until the program is not running. */
void control_await_rest(Control *control);

/* Pauses the program if it is running. Does not wait, and may be called from a signal handler. */
void control_interrupt(const Control *control);
