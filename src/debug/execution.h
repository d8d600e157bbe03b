/* Setting the program running, and deciding at each of the runtime's events whether it stops. */
#pragma once

#include "debug/session.h"

MUST_CHECK bool session_continue(Session *session, Error *error);
MUST_CHECK bool session_step(Session *session, StepKind kind, Error *error);

/* Does nothing unless the program is running. */
void session_pause(Session *session);

/* For the control thread, once the process's descriptor for each is readable. Events are taken only
 * while the program is running: one that comes just after a pause waits for the next continue. */
void session_take_event(Session *session);
void session_take_exit(Session *session);
