/* The entries of an import scope (Portable PDB, "Imports Blob"). */
#pragma once

#include "base/cursor.h"
#include "format/metadata/builder.h"
#include "format/metadata/reader.h"

/* An entry is its kind, followed by whichever of these parts the kind has, in this order. */
enum {
    IMPORT_ALIAS = 1,     /* A blob. */
    IMPORT_ASSEMBLY = 2,  /* An AssemblyRef row. */
    IMPORT_NAMESPACE = 4, /* A blob. */
    IMPORT_TYPE = 8,      /* A coded TypeDef, TypeRef or TypeSpec. */
};

typedef struct ImportKind {
    const char *word; /* The kind's keyword in IL text. */
    unsigned parts;
} ImportKind;

enum {
    IMPORT_KIND_XML = 4,
    IMPORT_KIND_LIMIT = 10
};

/* Indexed by kind. Kinds count from 1. */
extern const ImportKind import_kinds[IMPORT_KIND_LIMIT];

/* The kind, other than IMPORT_KIND_XML, that has exactly these parts; or zero. */
unsigned import_kind_with(unsigned parts);

typedef struct ImportEntry {
    unsigned kind;
    Span alias, space;
    Token assembly, type;
} ImportEntry;

/* Reads the next entry of a scope's blob. The parts that its kind lacks are empty. */
ImportEntry import_read(Cursor *imports, const Metadata *pdb);

/* Appends an entry to a scope's blob, and adds its names to the PDB's blobs. */
void import_write(Buffer *imports, Builder *pdb, const ImportEntry *import);
