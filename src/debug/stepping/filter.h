/* Which frames a step passes through without stopping, and which call it is to enter. */
#pragma once

#include "debug/session/threads.h"

/* Whether the step that is under way passes through all of the module. */
bool step_skips_module(const Session *session, const DebugModule *module);

/* The frame in which the step began, from `callee` outwards. Null once that has returned. */
const Frame *step_origin_frame(Session *session, const Frame *callee);

/* Whether the step has entered a call that it is to leave at once: a property, an operator, or any
 * call but the chosen one. */
bool step_leaves_call(Session *session, const Frame *frame);

/* Either of those; or a method that DebuggerStepThrough or the like covers. */
bool step_passes_through(Session *session, const Frame *frame);

/* A call that a step into the current statement could enter. */
typedef struct StepTarget {
    Place call;
    const char *callee; /* Such as `Program.Mix`. It lasts until the program runs again. */
} StepTarget;

typedef VECTOR(StepTarget) StepTargets;

/* Appends the calls that the frame's statement has yet to make, in order. */
void frame_step_targets(Session *session, const Frame *frame, StepTargets *targets);
