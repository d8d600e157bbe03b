/* The source files that a PDB names, and their text. */
#pragma once

#include "base/vector.h"
#include "format/metadata/builder.h"
#include "format/pdb/pdb.h"

/* Appends a document's path. Fails only if the PDB is damaged. */
MUST_CHECK bool document_name(const Pdb *pdb, uint32_t document, Buffer *name, Error *error);

/* Adds a path to the blobs, and returns the cell for a Document row. */
uint32_t document_name_write(Builder *pdb, Span name);

/* Decode and encode a GUID_EMBEDDED_SOURCE record. Both append to their buffer. */
MUST_CHECK bool embedded_source_read(Span record, Buffer *source, Error *error);
void embedded_source_write(Span source, Buffer *record);

/* A document's text in UTF-8, split into lines as its compiler split it. Empty when zeroed. */
typedef struct SourceText {
    Buffer text;
    VECTOR(Span) lines;
    bool changed; /* The text came from disk, and does not match the PDB's checksum. */
} SourceText;

/* Where a document's file is: at `path`, or else beside the module. */
const char *document_file(Arena *arena, const Module *module, const char *path);

/* Whether the PDB has the document's hash by SHA-1 or SHA-256, and whether it is that of these
 * bytes. */
bool document_has_known_hash(const Pdb *pdb, uint32_t document);
bool document_has_hash_of(const Pdb *pdb, uint32_t document, Span bytes);

/* Whether a file can be read, and its hash is the one in the PDB. */
bool document_matches(const Pdb *pdb, uint32_t document, const char *file);

bool document_is_embedded(const Pdb *pdb, uint32_t document);

/* Takes the text from the PDB, or else from `file`. */
MUST_CHECK bool source_text_init(SourceText *source, const Pdb *pdb, uint32_t document,
                                 const char *file, Error *error);
void source_text_deinit(SourceText *source);

/* A line without its ending. Lines count from 1; a line past the end is empty. */
Span source_text_line(const SourceText *source, uint32_t line);
