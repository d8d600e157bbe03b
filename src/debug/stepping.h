/* Steps by source line, made of as many of the runtime's steps as it takes. In a module without
 * lines, a step goes to the next instruction at which the JIT keeps a stop. */
#pragma once

#include "debug/session.h"

/* Prepares a step, which happens once the process continues. STEP_OUT leaves the selected frame,
 * and the others move the innermost one. */
MUST_CHECK bool step_begin(Session *session, StepKind kind, Error *error);

/* After one of the runtime's steps: says whether the user's step is over, or prepares the next. */
bool step_is_over(Session *session, bool changed_frame);

void step_cancel(Session *session);
