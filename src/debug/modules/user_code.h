/* Which code is the user's own: "Just My Code", and the attributes that keep a debugger out. */
#pragma once

#include "debug/session/session.h"

/* Whether the method is in a module of the user's, and no attribute says otherwise. */
bool place_is_user_code(const Session *session, Place place);

/* Whether an attribute asks that steps pass through the method, whoever's it is. */
bool place_is_stepped_through(const Session *session, Place place);

/* Tells the runtime that, and whether to optimise the module, during the event that reports the
 * module. */
void user_code_declare(Session *session, DebugModule *module);
