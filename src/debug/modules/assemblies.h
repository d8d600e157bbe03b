/* The program's assemblies by their names, whether or not it has loaded them yet. */
#pragma once

#include "debug/session/session.h"

/* Null if none of that name is loaded. */
DebugModule *session_loaded_assembly(Session *session, Span name);

/* An assembly that is not loaded is read from where the runtime would find it. Its module has no
 * handle, and lasts until the program runs again. Null if there is no such assembly. */
DebugModule *session_assembly(Session *session, Span name);

/* Releases the unloaded assemblies that session_assembly has read. */
void session_close_unused(Session *session);
