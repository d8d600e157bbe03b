/* Who may hold a copy of a method's code. */
#pragma once

#include "debug/session/session.h"

/* Appends the methods whose precompiled code is in use and has inlined it, in the modules that were
 * loaded after the one with this load number. */
void inliners_in_images(Session *session, Place method, unsigned after, Places *callers);

bool jit_may_inline(Session *session, Place method);

/* The runtime does not say where the JIT has inlined it. This appends the user's methods that call
 * it by name, and that the JIT may optimise. */
void inliners_of_jit(Session *session, Place method, Places *callers);
