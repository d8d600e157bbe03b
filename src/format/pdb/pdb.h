/* Finds and opens the Portable PDB of a module. Its tables are read like any other metadata. */
#pragma once

#include "format/metadata/module.h"
#include "format/pdb/known_guids.h"

typedef enum PdbPlace {
    PDB_NONE,    /* The module names no PDB. */
    PDB_MISSING, /* It names one that is not beside it. */
    PDB_WINDOWS, /* It names a Windows PDB, which ilk does not read. */
    PDB_BESIDE,
    PDB_EMBEDDED,
    PDB_GIVEN, /* It came as bytes. */
} PdbPlace;

/* A zeroed Pdb is one with empty tables, and so is one that is not there or failed to open. */
typedef struct Pdb {
    PdbPlace place;
    Metadata metadata;
    const MemoryFiles *memory; /* Its module's. */
    MappedFile file;
    Buffer expanded;
} Pdb;

/* A PDB that is not there is no failure. One that is damaged or is another build's is. */
MUST_CHECK bool pdb_init(Pdb *pdb, const Module *module, Error *error);
MUST_CHECK bool pdb_init_from_bytes(Pdb *pdb, const Module *module, Span bytes, Error *error);
void pdb_deinit(Pdb *pdb);

static inline bool pdb_is_open(const Pdb *pdb)
{
    return pdb->place >= PDB_BESIDE;
}

/* The first CustomDebugInformation row of this kind, or zero. */
uint32_t pdb_find_record(const Pdb *pdb, Token owner, KnownGuid kind);

/* That record's value; empty if there is none. */
Span pdb_record(const Pdb *pdb, Token owner, KnownGuid kind);

/* One of the compiler's options; empty if it is not recorded. */
Span pdb_option(const Pdb *pdb, const char *name);

/* The method that a state machine's MoveNext stands for; or zero. */
uint32_t pdb_kickoff_method(const Pdb *pdb, uint32_t method);

typedef struct HoistedExtent {
    uint32_t start, end;
} HoistedExtent;

/* Where in MoveNext a hoisted local is in scope: everywhere, if the PDB does not say. */
HoistedExtent pdb_hoisted_extent(const Pdb *pdb, uint32_t method, uint32_t index);
