/* Finds and opens the PDB of a module. Its tables are read like any other metadata. A Windows PDB
 * is first converted to a Portable one, in memory. */
#pragma once

#include "format/metadata/module.h"
#include "format/pdb/known_guids.h"

typedef enum PdbPlace {
    PDB_NONE,    /* The module names no PDB. */
    PDB_MISSING, /* The module names a PDB, but the file is not beside it. */
    PDB_BESIDE,
    PDB_EMBEDDED,
    PDB_GIVEN, /* The caller supplied the PDB's bytes. */
} PdbPlace;

/* A zeroed Pdb has empty tables, and so does a Pdb that is missing or failed to open. */
typedef struct Pdb {
    PdbPlace place;
    bool is_windows;
    Metadata metadata;
    const MemoryFiles *memory; /* The module's in-memory files. */
    MappedFile file;
    Buffer expanded; /* The Portable PDB, unless that is the file. */
} Pdb;

/* Succeeds if the PDB is missing. Fails if it is damaged or belongs to another build. */
MUST_CHECK bool pdb_init(Pdb *pdb, const Module *module, Error *error);
MUST_CHECK bool pdb_init_from_bytes(Pdb *pdb, const Module *module, Span bytes, Error *error);
void pdb_deinit(Pdb *pdb);

static inline bool pdb_is_open(const Pdb *pdb)
{
    return pdb->place >= PDB_BESIDE;
}

/* The first CustomDebugInformation row of this kind, or zero. */
uint32_t pdb_find_record(const Pdb *pdb, Token owner, KnownGuid kind);

/* The value of the first such row; empty if there is none. */
Span pdb_record(const Pdb *pdb, Token owner, KnownGuid kind);

/* One of the compiler's options; empty if it is not recorded. */
Span pdb_option(const Pdb *pdb, const char *name);

/* The async method or iterator that a state machine's MoveNext implements; or zero. */
uint32_t pdb_kickoff_method(const Pdb *pdb, uint32_t method);

typedef struct HoistedExtent {
    uint32_t start, end;
} HoistedExtent;

/* Where in MoveNext a hoisted local is in scope: everywhere, if the PDB does not say. */
HoistedExtent pdb_hoisted_extent(const Pdb *pdb, uint32_t method, uint32_t index);
