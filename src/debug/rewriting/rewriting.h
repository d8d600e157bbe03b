/* Getting rewritten methods into the process. */
#pragma once

#include "debug/session/session.h"

/* session_queue_module queues the methods of a loaded module that the exact mode asks for.
 * session_set_exact changes the mode, and does that for every module. */
void session_queue_module(Session *session, DebugModule *module);
void session_set_exact(Session *session, ExactMode mode);

/* Sends the queued rewrites to the agent. The process must be stopped, and is stopped again
 * afterwards, with none of its threads having moved. A failure is kept as the reason why a frame is
 * not exact. */
void session_rewrite_methods(Session *session);

/* As session_rewrite_methods, and also has the runtime notice a thread that was moved. */
void session_refresh_threads(Session *session);

/* Why a frame cannot stop at every instruction, as a clause that ends a sentence. */
const char *frame_why_inexact(Session *session, const Frame *frame);

/* Tells the user why the frame is not exact, unless it is exact or that was the last thing told. */
void session_explain_inexact(Session *session, const Frame *frame);
