/* Having a method rewritten in time, when a step by instruction enters it. */
#pragma once

#include "debug/session/session.h"

/* The method that a call names. It has no module if that is not known, or not loaded. */
Place callee_named(Session *session, DebugModule *caller, const Instruction *call);

/* Before the step: queues the rewrite of the method that the frame's next call names. If the step
 * could enter any method and cannot be retried, as with a callback from other code, queues all user
 * code. */
void callee_prepare(Session *session, const Frame *frame);

/* After the step, if it entered a different method, as through a virtual call or a delegate. The
 * callee has done nothing yet, and its caller still has the arguments, so the callee is rewritten
 * and the thread is moved back to the call. Returns whether that was done. */
bool callee_retry(Session *session, const Frame *callee, const Frame *caller);
