/* Taking the process's events, whether it runs freely or is in a call that we made. */
#pragma once

#include "debug/session/session.h"
#include "os/wait.h"

/* Waits until there may be an event. Fails at the deadline, and when `rival` is ready. */
MUST_CHECK bool session_await_event(const Session *session, Waitable rival, Deadline deadline);

/* Deals with an event that cannot be a reason to stop, and adds any other to the pending ones. The
 * caller continues the process if the event has halted it. */
TargetEvent session_take_event(Session *session);

/* Has the runtime report what the breakpoints need now. The process must stand still. */
void session_choose_events(Session *session);
