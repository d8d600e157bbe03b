/* Builds the tables and heaps of an assembly or a Portable PDB.
 *
 * A cell holds a number, a heap offset, the first row of a run, or a token for a ROW or CODED
 * column. Column widths and coded indexes are computed when the metadata is written. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/vector.h"
#include "format/metadata/schema.h"

typedef struct Heap {
    Buffer bytes;
    Map offsets;
} Heap;

/* A zeroed Builder is empty and ready. */
typedef struct Builder {
    VECTOR(uint32_t) cells[TABLE_COUNT];
    uint32_t rows[TABLE_COUNT];
    Heap strings, user_strings, blobs, guids;
    Map shared_rows;
    bool user_strings_overflowed;
    /* The runtime honours deleted rows only in the uncompressed table stream, `#-`. */
    bool has_deleted_rows;
    uint32_t version; /* The table stream's version, as major << 16 | minor. Zero means 2.0. */
} Builder;

void builder_deinit(Builder *builder);

/* Each adds a value to its heap and returns the index for a cell. Equal values are stored once. */
uint32_t builder_string(Builder *builder, Span text);
uint32_t builder_blob(Builder *builder, Span bytes);
uint32_t builder_guid(Builder *builder, Guid guid);

/* Adds a UTF-16 string literal, and returns its token for `ldstr`. */
Token builder_user_string(Builder *builder, Span units);

/* `cells` are the row's columns in the order of tables.def. */
Token builder_add_row(Builder *builder, Table table, const uint32_t *cells, size_t count);

/* As builder_add_row, but reuses an equal row that this function added earlier. */
Token builder_share_row(Builder *builder, Table table, const uint32_t *cells, size_t count);

/* C does not define the order in which the cells are evaluated. For deterministic output, at most
 * one of them may add to any given heap or table. */
#define ROW_CELLS(...) \
    (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define ADD_ROW(builder, table, ...) builder_add_row(builder, table, ROW_CELLS(__VA_ARGS__))
#define SHARE_ROW(builder, table, ...) builder_share_row(builder, table, ROW_CELLS(__VA_ARGS__))

uint32_t *builder_cell(Builder *builder, Column column, uint32_t row);

void builder_copy_row(Builder *builder, Token from, Token to);

/* Moves the row that builder_share_row just added to the earlier row `to`. Nothing may refer to the
 * moved row yet. */
void builder_move_last_row(Builder *builder, Token to);

/* The contents of a Portable PDB's #Pdb stream. The PDB id is left zero, for the caller to fill
 * in. */
typedef struct PdbHeader {
    const Builder *assembly;
    Token entry_point;
} PdbHeader;

/* Offsets in the written metadata. */
typedef struct MetadataPlaces {
    size_t first_guid, pdb_id;
} MetadataPlaces;

/* Writes to an empty buffer. `pdb` is null for an assembly. Sorted tables are sorted here, but rows
 * that other rows refer to must already have been added in key order. */
MUST_CHECK bool builder_write(const Builder *builder, Span version, const PdbHeader *pdb,
                              Buffer *output, MetadataPlaces *places, Error *error);
