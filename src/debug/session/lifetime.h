/* Where a session gets its process, and how it parts from it. */
#pragma once

#include "debug/session/session.h"

/* Reads the target's file, so that breakpoints can be found in it before it runs. */
MUST_CHECK bool session_load(Session *session, Error *error);

/* Starts the target afresh, from its file as it is now. */
MUST_CHECK bool session_run(Session *session, Error *error);

/* Makes a run that has just begun stop at its first line. */
MUST_CHECK bool session_stop_at_entry(Session *session, Error *error);

/* Leaves the process stopped, without a word to the listener of that. */
MUST_CHECK bool session_attach(Session *session, uint32_t process_id, Error *error);

/* None of these tells the listener. The last kills a process that we launched, and detaches from
 * any other; if a thread is in a call that could not be ended, it first waits for that call, while
 * the program runs. */
MUST_CHECK bool session_detach(Session *session, Error *error);
void session_kill(Session *session);
void session_leave(Session *session);

/* When the runtime has gone, but the command that started it has not. */
void session_forget_runtime(Session *session);

/* When it is the other way round. A process in which the user has nothing to stop at is let go, and
 * the run ends. */
void session_on_command_ended(Session *session);

/* Tells the listener if the process has exited. */
void session_settle_exit(Session *session);
