/* Goes through everything that leads into a heap, in an order that is the same for an original and
 * for its reassembly: by column, and then by row. */
#pragma once

#include "format/metadata/view.h"

/* In a PDB, a document's name and a list of imports are *containers*: blobs that hold the offsets
 * of other blobs. Those inner offsets are visited just before their container, with a row of zero.
 */
typedef struct HeapCell {
    Column column;
    uint32_t row, value;
} HeapCell;

static inline bool is_container(HeapCell cell)
{
    return cell.row && (cell.column == DOCUMENT_NAME || cell.column == IMPORT_SCOPE_IMPORTS);
}

typedef void HeapCellVisit(void *context, HeapCell cell);

void heap_cells_visit(TableView view, ColumnKind kind, HeapCellVisit *visit, void *context);

/* Appends a container's bytes, with each inner offset replaced by what `move` gives for it. */
void container_rewrite(Buffer *output, Column column, Span container,
                       uint32_t (*move)(void *context, uint32_t offset), void *context);
