/* Builds the tables and heaps of an assembly or a Portable PDB.
 *
 * A cell holds a number, a heap offset, the first row of a run, or a token for a ROW or CODED
 * column. Column widths and coded indexes are computed when the metadata is written. */
#pragma once

#include <assert.h>

#include "base/buffer.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/sort.h"
#include "format/metadata/schema.h"

typedef struct Heap {
    Buffer bytes;
    Map offsets;
} Heap;

/* Hooks that put a shared row or a string literal into room that was reserved for it. Each returns
 * zero if there is no such room, and the builder then appends. */
typedef struct TokenPlacer {
    uint32_t (*row)(void *context, Table table, const uint32_t *cells);
    uint32_t (*user_string)(void *context, Span units);
    void *context;
} TokenPlacer;

/* A zeroed Builder is empty and ready. */
typedef struct Builder {
    VECTOR(uint32_t) cells[TABLE_COUNT];
    uint32_t rows[TABLE_COUNT];
    Heap strings, user_strings, blobs, guids;
    Map shared_rows;
    const TokenPlacer *placer; /* Optional. */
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

/* The value for which builder_blob gave this index. */
Span builder_blob_at(const Builder *builder, uint32_t index);

/* Adds a UTF-16 string literal, and returns its token for `ldstr`. */
Token builder_user_string(Builder *builder, Span units);

/* The byte that follows a string literal in its heap, by the rule of ECMA-335 II.24.2.4. */
uint8_t user_string_flag(Span units);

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

static inline uint32_t *builder_row(const Builder *builder, Table table, uint32_t row)
{
    assert(row - 1 < builder->rows[table]);
    return &builder->cells[table].items[(size_t)(row - 1) * schema_column_count(table)];
}

static inline uint32_t *builder_cell(const Builder *builder, Column column, uint32_t row)
{
    Table table = schema_columns[column].table;
    return builder_row(builder, table, row) + (column - schema_first_column(table));
}

void builder_copy_row(Builder *builder, Token from, Token to);

/* Moves the row that builder_share_row just added to the earlier row `to`. Nothing may refer to the
 * moved row yet. */
void builder_move_last_row(Builder *builder, Token to);

/* The last steps before writing. After any of these, nothing more may be added. */

/* Moves the rows of a table, so that row i + 1 is the one that was `order[i].value`. */
void builder_reorder_rows(Builder *builder, Table table, const SortItem *order);

/* Sorts each table that the format wants sorted, and keeps the order of rows with equal keys. Rows
 * that other rows refer to must already have been added in key order. */
void builder_sort_rows(Builder *builder);
