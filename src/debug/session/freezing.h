/* The commands that keep threads from running, which both front ends offer. */
#pragma once

#include "debug/session/session.h"

/* The subject is threads' numbers, `all` or `others`; or empty, for the selected thread. These
 * append a line that says which threads are frozen afterwards. */
MUST_CHECK bool session_freeze(Session *session, Span subject, Buffer *lines, Error *error);
MUST_CHECK bool session_thaw(Session *session, Span subject, Buffer *lines, Error *error);
