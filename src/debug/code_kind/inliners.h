/* Finding the callers that may have inlined a method. */
#pragma once

#include "debug/session/session.h"

/* Appends the methods whose precompiled code is in use and has inlined `method`. Searches only the
 * modules whose load number is greater than `after`. */
void inliners_in_images(Session *session, Place method, unsigned after, Places *callers);

bool jit_may_inline(Session *session, Place method);

/* The runtime does not report where the JIT has inlined a method. So this appends the user's
 * methods that call `method` directly and that the JIT may optimise. */
void inliners_of_jit(Session *session, Place method, Places *callers);
