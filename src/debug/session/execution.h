/* Setting the program running, and deciding at each of the runtime's events whether it stops. */
#pragma once

#include "debug/session/session.h"

/* Another thread may have hit a breakpoint at the same time as the last stop, so the listener may
 * hear of the next stop before these return. */
MUST_CHECK bool session_continue(Session *session, Error *error);
MUST_CHECK bool session_step(Session *session, StepOrder order, Error *error);
MUST_CHECK bool session_run_to(Session *session, const Location *location, Error *error);

/* Sends the program a signal, unless that is zero, and continues. */
MUST_CHECK bool session_signal(Session *session, int number, Error *error);

/* Asks the program to end, and lets it run without any more stops so that it can. */
void session_terminate(Session *session);

/* Does nothing unless the program is running. */
MUST_CHECK bool session_pause(Session *session, Error *error);

/* Treats a process that is already halted as if the user had paused it. */
void session_stop_as_paused(Session *session);

/* A hold halts a running program without reporting a stop, for as long as it takes to look at its
 * threads or to change its breakpoints. A zeroed hold can be released. */
typedef struct Hold {
    Session *session;
} Hold;

Hold session_hold(Session *session);
void hold_release(Hold *hold);

#define HOLD_UNTIL_SCOPE_ENDS(session) \
    CLEANUP(hold_release) __attribute__((unused)) Hold hold = session_hold(session)

/* Called on the control thread when the process may have an event. */
void session_serve_event(Session *session);
