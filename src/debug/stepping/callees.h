/* Having a method rewritten in time, when a step by instruction enters it. */
#pragma once

#include "debug/session/session.h"

/* The method that a call names. It has no module if that is not known, or not loaded. */
Place callee_named(Session *session, DebugModule *caller, const Instruction *call);

/* Before the step: queues the method that the frame's next call names. Where the step may come to
 * any method and cannot be taken back, as when other code calls back, that is all the user's. */
void callee_prepare(Session *session, const Frame *frame);

/* After it, where the callee turns out to be another, as with a virtual call or a delegate. That
 * has done nothing yet, and its caller still has the arguments; so it is rewritten, and the thread
 * is taken back to the call. Says whether that was done. */
bool callee_retry(Session *session, const Frame *callee, const Frame *caller);
