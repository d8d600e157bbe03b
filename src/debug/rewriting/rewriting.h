/* Getting rewritten methods into the process. */
#pragma once

#include "debug/session/session.h"

/* Queues what the mode asks for of a module that is loaded; or, after a change of mode, of all. */
void session_queue_module(Session *session, DebugModule *module);
void session_set_exact(Session *session, ExactMode mode);

/* Sends what is queued. The process must stand still, and does so again afterwards, with none of
 * its threads having moved. A failure is kept as the reason why a frame is not exact. */
void session_rewrite_methods(Session *session);

/* The same, and also has the runtime notice a thread that was moved. */
void session_refresh_threads(Session *session);

/* Why a frame cannot stop at every instruction, as a clause that ends a sentence. */
const char *frame_why_inexact(Session *session, const Frame *frame);

/* Tells the user that of a frame, if it applies and was not the last thing told. */
void session_explain_inexact(Session *session, const Frame *frame);
