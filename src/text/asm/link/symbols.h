/* Builds the PDB of a linked program, or keeps its link to a PDB that is not in the text. */
#pragma once

#include "base/digest.h"
#include "text/asm/link/linker.h"

/* A zeroed PdbBuild is ready. */
typedef struct PdbBuild {
    Builder tables;
    Token entry_point;
    Buffer bytes, deflated;
    Digest checksum;
} PdbBuild;

void pdb_build_deinit(PdbBuild *build);

bool program_needs_pdb(const Program *program);

/* Writes the tables that link_pdb has filled, and sets the parts of `debug` that describe them. The
 * assembly's tables must have all their rows. */
MUST_CHECK bool pdb_build_write(PdbBuild *build, Linker *linker, DebugDirectory *debug,
                                Error *error);

/* Whether the PDB of the text's `pdblink` is still right for this metadata. */
bool pdb_link_holds(const Linker *linker, const Metadata *metadata);
