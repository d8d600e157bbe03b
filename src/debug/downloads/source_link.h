/* Source Link: a PDB's record of where on the web its source files are. */
#pragma once

#include "debug/session/session.h"

/* Whether the file is neither on disk nor in the PDB, but may be fetched. Nothing is asked of a
 * server. */
bool source_is_linked(Session *session, DebugModule *module, uint32_t document);

/* Gives the module the text of a file that is neither on disk nor in the PDB, if the PDB links to
 * it. The text has the hash that the PDB records. Without such a link, it succeeds and does
 * nothing. */
MUST_CHECK bool source_fetch(Session *session, DebugModule *module, uint32_t document,
                             Error *error);
