/* One way to read tables, whether they were read from a file or are being built. Cells have the
 * builder's form: a token in a ROW or CODED column, and otherwise the stored number. */
#pragma once

#include <assert.h>

#include "format/metadata/builder.h"
#include "format/metadata/reader.h"

/* Exactly one of the two is set. */
typedef struct TableView {
    const Metadata *read;
    const Builder *built;
} TableView;

static inline bool view_is_read(TableView view)
{
    assert(view.read || view.built);
    return view.read;
}

static inline uint32_t view_rows(TableView view, Table table)
{
    return view_is_read(view) ? view.read->rows[table] : view.built->rows[table];
}

static inline bool view_has(TableView view, Token token)
{
    return token_table(token) < TABLE_COUNT &&
           token_row(token) - 1 < view_rows(view, token_table(token));
}

/* The row must exist. */
static inline uint32_t view_cell(TableView view, Column column, uint32_t row)
{
    ColumnKind kind = schema_columns[column].kind;
    if (!view_is_read(view))
        return *builder_cell(view.built, column, row);
    return (kind == KIND_ROW || kind == KIND_CODED ? metadata_token : metadata_number)(view.read,
                                                                                       column, row);
}

/* The whole heap that cells of this kind lead into. */
static inline Span view_heap(TableView view, ColumnKind kind)
{
    assert(view.read || view.built);
    if (kind == KIND_STRING)
        return view.read ? view.read->strings : buffer_span(&view.built->strings.bytes);
    if (kind == KIND_GUID)
        return view.read ? view.read->guids : buffer_span(&view.built->guids.bytes);
    return view.read ? view.read->blobs : buffer_span(&view.built->blobs.bytes);
}

/* The name, the GUID or the blob that a cell of this kind leads to; empty if there is none. */
static inline Span view_value(TableView view, ColumnKind kind, uint32_t cell)
{
    Cursor heap =
        cursor_at(view_heap(view, kind), kind == KIND_GUID ? (cell - 1ULL) * sizeof(Guid) : cell);
    return !cell                 ? (Span){0}
           : kind == KIND_STRING ? cursor_terminated(&heap)
           : kind == KIND_GUID   ? cursor_span(&heap, sizeof(Guid))
                                 : cursor_counted(&heap);
}

static inline Span view_cell_value(TableView view, Column column, uint32_t row)
{
    return view_value(view, schema_columns[column].kind, view_cell(view, column, row));
}

static inline bool kind_is_in_heap(ColumnKind kind)
{
    return kind == KIND_STRING || kind == KIND_GUID || kind == KIND_BLOB;
}
