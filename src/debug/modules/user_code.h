/* Which code is the user's own: "Just My Code", and the attributes that keep a debugger out. */
#pragma once

#include "debug/session/session.h"

/* Whether the method is in a module of the user's, and no attribute says otherwise. */
bool place_is_user_code(const Session *session, Place place);

/* Whether an attribute such as DebuggerStepThrough covers the method, in user code or not. */
bool place_is_stepped_through(const Session *session, Place place);

/* Tells the runtime which of the module's code is user code, and whether to optimise it. Call it
 * during the module's load event. */
void user_code_declare(Session *session, DebugModule *module);
