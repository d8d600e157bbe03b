/* Receiving the process's events, whether it runs freely or is in a func-eval. */
#pragma once

#include "debug/session/session.h"
#include "os/wait.h"

/* Waits until there may be an event. Fails at the deadline, and when `rival` is ready. */
MUST_CHECK bool session_await_event(const Session *session, Waitable rival, Deadline deadline);

/* Takes the next event. An event that cannot cause a stop is handled here, and any other joins the
 * pending events. The caller continues the process if the event has halted it. */
TargetEvent session_take_event(Session *session);

/* Tells the runtime which exception events the breakpoints need now. The process must be
 * stopped. */
void session_choose_events(Session *session);
