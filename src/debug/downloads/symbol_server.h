/* PDBs from the symbol servers and folders that the user has named. */
#pragma once

#include "debug/session/session.h"

/* Whether the module names a PDB that is not beside it, and there is somewhere else to look. */
bool symbols_are_wanted(const Session *session, const DebugModule *module);

/* Does nothing unless they are wanted. */
void symbols_search(Session *session, DebugModule *module);
