/* Where an exception goes that an async method does not handle. The compiler's own handler puts it
 * into the method's task, so to the runtime it never leaves the user's code. */
#pragma once

#include "debug/session/threads.h"

/* For a handler that the runtime has found on the selected thread: whether it is an async method's
 * own, and will pass the exception to other people's code. */
bool exception_escapes_from(Session *session, Place handler);
