/* A PDB names types, assemblies and signatures of its module by their tokens. These are the numbers
 * by which a text shows that such tokens still mean what they did, without having the PDB. With a
 * CodeLayout, they cover all that a PDB depends on. */
#pragma once

#include "format/metadata/reader.h"

enum {
    BOUND_TABLE_COUNT = 5
};

typedef struct PdbBindings {
    uint32_t rows[BOUND_TABLE_COUNT]; /* Rows that are added after these change nothing. */
    uint64_t hash;
} PdbBindings;

/* `locals` is that field of the module's CodeLayout. */
PdbBindings pdb_bindings_of(const Metadata *metadata, uint64_t locals);
bool pdb_bindings_hold(const PdbBindings *bindings, const Metadata *metadata, uint64_t locals);
