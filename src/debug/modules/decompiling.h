/* C# for a module that has no source, from a decompiler. It comes as a PDB, so the module is then
 * debugged like any that has its source embedded. */
#pragma once

#include "debug/session/session.h"

/* The command `decompile`, for the named module or else the selected frame's. It holds for later
 * runs too. */
MUST_CHECK bool session_decompile(Session *session, Span name, Buffer *text, Error *error);

/* Call it for each module as it loads. */
void decompiling_enter_module(Session *session, DebugModule *module);

#define DECOMPILE_OFFER "'decompile' makes C# of its module"
