/* Why a method or a module runs the kind of code that it does, and how to get another kind. */
#pragma once

#include "debug/session/session.h"

/* Appends lines: what is in use, the evidence, and then what to change. `subject` names a module or
 * a method, or if it is empty the selected frame. */
MUST_CHECK bool session_explain(Session *session, Span subject, Buffer *text, Error *error);
