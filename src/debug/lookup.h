/* Finds the value that a path names in a frame: `total`, `dog.Home.X`, `grid[1, 2]`.
 *
 * The first name is a variable, a field of `this`, a static field of the method's type or of one
 * around it, or a local by its number, as in V_0. */
#pragma once

#include "debug/session.h"

/* The value is null if the name is right but the runtime cannot give it. */
MUST_CHECK bool lookup_value(const Session *session, const Frame *frame, Span path,
                             ClrValue **value, Error *error);
