/* The writable twin of the reader: tables and heaps, for an assembly or a Portable PDB.
 *
 * A cell holds a number, a heap's offset, the first row of a run, or a token for a ROW or CODED
 * column. Widths and codings are chosen when the metadata is written. */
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

/* A zeroed one is empty and ready. */
typedef struct Builder {
    VECTOR(uint32_t) cells[TABLE_COUNT];
    uint32_t rows[TABLE_COUNT];
    Heap strings, user_strings, blobs, guids;
    Map shared_rows;
    bool user_strings_overflowed;
    bool has_deleted_rows; /* The runtime heeds that only in tables that are called uncompressed. */
    uint32_t version;      /* Of the table stream: the major number above 16 bits of the minor. Zero
                              is 2.0. */
} Builder;

void builder_deinit(Builder *builder);

/* Each returns what a cell holds. Equal values are stored once. */
uint32_t builder_string(Builder *builder, Span text);
uint32_t builder_blob(Builder *builder, Span bytes);
uint32_t builder_guid(Builder *builder, Guid guid);

/* The operand of `ldstr`, for UTF-16. */
Token builder_user_string(Builder *builder, Span units);

/* `cells` are the row's columns in the order of tables.def. */
Token builder_add_row(Builder *builder, Table table, const uint32_t *cells, size_t count);

/* The same, unless this function has added an equal row before. */
Token builder_share_row(Builder *builder, Table table, const uint32_t *cells, size_t count);

/* C leaves the order of the arguments open, so at most one of them may add to each heap or table.
 */
#define ROW_CELLS(...) \
    (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define ADD_ROW(builder, table, ...) builder_add_row(builder, table, ROW_CELLS(__VA_ARGS__))
#define SHARE_ROW(builder, table, ...) builder_share_row(builder, table, ROW_CELLS(__VA_ARGS__))

uint32_t *builder_cell(Builder *builder, Column column, uint32_t row);

void builder_copy_row(Builder *builder, Token from, Token to);

/* Puts the row that was just shared, to which nothing refers yet, in the place of an earlier one.
 */
void builder_move_last_row(Builder *builder, Token to);

/* What makes metadata a Portable PDB. Its id is left zero, for the caller to fill in. */
typedef struct PdbHeader {
    const Builder *assembly;
    Token entry_point;
} PdbHeader;

/* Offsets in the written metadata. */
typedef struct MetadataPlaces {
    size_t first_guid, pdb_id;
} MetadataPlaces;

/* Writes to an empty buffer. `pdb` is null for an assembly. Rows are put in the order of their keys
 * here; those that other rows refer to must have been added in that order. */
MUST_CHECK bool builder_write(const Builder *builder, Span version, const PdbHeader *pdb,
                              Buffer *output, MetadataPlaces *places, Error *error);
