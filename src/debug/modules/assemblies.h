/* The program's assemblies by their names, whether or not it has loaded them yet. */
#pragma once

#include "debug/session/session.h"

/* Null if none of that name is loaded. */
DebugModule *session_loaded_assembly(Session *session, Span name);

/* One that is not loaded is read from where the runtime would find it, and has no handle. It lasts
 * until the program runs again. Null if there is none. */
DebugModule *session_assembly(Session *session, Span name);

/* Releases those. */
void session_close_unused(Session *session);
