/* Turns a Windows PDB into a Portable PDB that says the same, so that the rest of ilk needs only
 * one reader. docs/windows-pdbs.md lists what the one format has and the other lacks. */
#pragma once

#include "format/metadata/module.h"

/* Writes to an empty buffer, and leaves the PDB id zero. If the Windows PDB is not the one that the
 * module names, it succeeds and writes nothing. */
MUST_CHECK bool windows_pdb_convert(Buffer *portable, Span file, const Module *module,
                                    Error *error);
