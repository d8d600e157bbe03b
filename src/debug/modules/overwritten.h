/* Modules whose files have been overwritten in place (see target/module_file.h). Any code that the
 * JIT then compiled from such a module would mix two builds, so ilk requests no ReJIT for it. */
#pragma once

#include "debug/session/session.h"

/* For use after attaching, when only the files' timestamps can show that they were overwritten. */
void session_find_overwritten(Session *session);

/* Updates the module's `overwriting`, and tells the user the first time. The process must be
 * stopped. */
void module_check_overwriting(Session *session, DebugModule *module);
