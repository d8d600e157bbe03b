/* How a worker's session takes on its process, and how it lets go. */
#pragma once

#include "debug/session/session.h"
#include "target/lifetime.h"

/* Reads the program's file, so that breakpoints can be found in it before it runs. */
MUST_CHECK bool session_load(Session *session, Error *error);

/* Takes a process that is held while its runtime starts, and lets it run. */
MUST_CHECK bool session_catch(Session *session, uint32_t process_id, const TargetStart *start,
                              Error *error);

/* Makes a run that has just begun stop at its first line. */
MUST_CHECK bool session_stop_at_entry(Session *session, Error *error);

/* Leaves the process stopped, without telling the listener of the stop. */
MUST_CHECK bool session_attach(Session *session, uint32_t process_id, Error *error);

/* Neither tells the listener. session_leave leaves a launched process to die with ilk, and detaches
 * from any other. If a thread is in a func-eval that could not be aborted, it first waits for that
 * call, while the program runs. */
MUST_CHECK bool session_detach(Session *session, Error *error);
void session_leave(Session *session);

/* Lets go of the process if it has exited. */
void session_settle_exit(Session *session);
