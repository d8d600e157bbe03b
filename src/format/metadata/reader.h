/* A view of the tables and heaps of an assembly or a Portable PDB. It borrows the bytes, and any
 * number of threads may read it.
 *
 * Every accessor is safe on any input: a row or an index that is out of range reads as zero or as
 * empty. A caller that must tell damage from emptiness calls metadata_validate or metadata_survey
 * first. */
#pragma once

#include "base/arena.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/guid.h"
#include "format/metadata/schema.h"

typedef struct ColumnView {
    const uint8_t *first;
    uint32_t rows;
    uint8_t stride, width;
} ColumnView;

/* Finds the rows that have a value in one column. */
typedef struct ColumnIndex {
    Column column;
    const uint32_t *order; /* The rows sorted by value; null if the table is already sorted. */
    /* Values that are equal in all but their lowest `shift` bits form a bucket. This array holds
     * the first sorted position of each bucket, and then the end of the last. */
    const uint32_t *bucket_starts;
    uint32_t bucket_count, shift;
} ColumnIndex;

typedef struct Metadata {
    Span bytes, version;
    Span tables, rows_end; /* The table stream, and the part of it that follows the last row. */
    Span strings, user_strings, blobs, guids;
    uint32_t rows[TABLE_COUNT];
    ColumnView columns[COLUMN_COUNT];
    bool has_deleted_rows; /* If set, the runtime ignores members named `_Deleted`. */

    /* Only in a Portable PDB. */
    Span pdb_id;
    Token pdb_entry_point;

    ColumnIndex keys[TABLE_COUNT];

    /* For tables that are reached through a pointer table (FieldPtr, MethodPtr and so on), as in a
     * dynamically emitted module: the row at each list position, and the position of each row. */
    const uint32_t *run_order[TABLE_COUNT], *run_position[TABLE_COUNT];
    Arena arena;
} Metadata;

typedef struct StreamHeader {
    uint32_t offset, size;
    Span name;
} StreamHeader;

/* Reads one entry of the list of streams, at a cursor over the whole metadata. */
StreamHeader metadata_stream_header(Cursor *root);

MUST_CHECK bool metadata_init(Metadata *metadata, Span bytes, Error *error);
MUST_CHECK bool metadata_init_pdb(Metadata *metadata, Span bytes, Error *error);
void metadata_deinit(Metadata *metadata);

/* Checks that every index in every table is in range, except the parents of references. A PDB is
 * checked against its `assembly`; for an assembly, pass the same metadata twice. */
MUST_CHECK bool metadata_validate(const Metadata *metadata, const Metadata *assembly, Error *error);

/* Counts an assembly's dangling indexes, which are harmless as long as the runtime does not follow
 * them, and describes the first. */
typedef struct Junk {
    size_t cells;
    Error first;
} Junk;

/* As metadata_validate, but fails only if the ownership of types or members is damaged. Other
 * faults are counted in `junk`. */
MUST_CHECK bool metadata_survey(const Metadata *metadata, Junk *junk, Error *error);

static inline bool metadata_has(const Metadata *metadata, Token token)
{
    return token_table(token) < TABLE_COUNT &&
           token_row(token) - 1 < metadata->rows[token_table(token)];
}

/* The cell as it is stored: a number, or the row that a ROW column names. */
static inline uint32_t metadata_number(const Metadata *metadata, Column column, uint32_t row)
{
    const ColumnView *view = &metadata->columns[column];
    if (row - 1 >= view->rows)
        return 0;
    const uint8_t *cell = view->first + (size_t)(row - 1) * view->stride;
    return view->width == 2 ? load_u16(cell) : load_u32(cell);
}

/* Changes a cell of four bytes, in metadata that was read from `bytes`. The row must exist. */
static inline void metadata_store_u32(const Metadata *metadata, Buffer *bytes, Column column,
                                      uint32_t row, uint32_t value)
{
    const ColumnView *view = &metadata->columns[column];
    store_u32(buffer_own(bytes, view->first + (size_t)(row - 1) * view->stride), value);
}

/* A zero byte follows the span, unless it is empty. */
Span metadata_string(const Metadata *metadata, Column column, uint32_t row);
Span metadata_blob(const Metadata *metadata, Column column, uint32_t row);
Guid metadata_guid(const Metadata *metadata, Column column, uint32_t row);

/* Starts to load the strings and blobs of a row into the processor's cache. They lie anywhere in
 * their heaps, so waiting for each in turn would take longer than the work on them. */
void metadata_prefetch(const Metadata *metadata, Token row);

/* What a ROW or CODED column refers to. */
Token metadata_token(const Metadata *metadata, Column column, uint32_t row);

/* A blob by its offset in the heap, as PDB records name them. */
MUST_CHECK bool metadata_blob_at(const Metadata *metadata, uint32_t offset, Span *blob);

/* The UTF-16 of an `ldstr` operand. */
MUST_CHECK bool metadata_user_string(const Metadata *metadata, Token token, Span *units);

/* A range of rows of one table, optionally through a permutation, `order`. */
typedef struct Rows {
    uint32_t next, end;
    const uint32_t *order;
} Rows;

static inline uint32_t rows_count(Rows rows)
{
    return rows.end - rows.next;
}

/* The row at `index`, or zero past the end. */
static inline uint32_t rows_at(Rows rows, uint32_t index)
{
    if (index >= rows_count(rows))
        return 0;
    return rows.order ? rows.order[rows.next + index] : rows.next + index;
}

/* ROWS_EACH (field, metadata_list(metadata, TYPE_DEF_FIELDS, type)) { … } */
#define ROWS_EACH(row, rows)                                           \
    for (Rows row##_left = (rows); row##_left.end; row##_left.end = 0) \
        for (uint32_t(row); ((row) = rows_at(row##_left, 0)); row##_left.next++)

static inline Rows metadata_all(const Metadata *metadata, Table table)
{
    return (Rows){1, metadata->rows[table] + 1, NULL};
}

/* The rows of the run that a RUN column starts, such as the methods of a type. */
Rows metadata_list(const Metadata *metadata, Column list, uint32_t row);

/* The token that a field or a method would have if the pointer tables were eliminated. */
static inline Token metadata_direct_token(const Metadata *metadata, Token member)
{
    const uint32_t *positions = metadata->run_position[token_table(member)];
    return positions ? token_make(token_table(member), positions[token_row(member)]) : member;
}

/* The row whose run holds `member`: with TYPE_DEF_METHODS, a method's type. Zero if none does. */
uint32_t metadata_list_owner(const Metadata *metadata, Column list, uint32_t member);

/* Builds an index over a ROW or CODED column, for metadata_search. */
ColumnIndex metadata_index(const Metadata *metadata, Column column, Arena *arena);

/* The rows whose column refers to `target`, in the order in which they are stored. */
Rows metadata_search(const Metadata *metadata, const ColumnIndex *index, Token target);

/* The same for a KEY column, which has an index already. */
static inline Rows metadata_find(const Metadata *metadata, Column key, Token target)
{
    return metadata_search(metadata, &metadata->keys[schema_columns[key].table], target);
}

static inline uint32_t metadata_find_first(const Metadata *metadata, Column key, Token target)
{
    return rows_at(metadata_find(metadata, key, target), 0);
}

/* The TypeDef row that `type` is nested in, or zero. */
uint32_t metadata_enclosing_type(const Metadata *metadata, uint32_t type);
