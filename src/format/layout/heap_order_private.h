/* What recording and applying the order of a heap share. */
#pragma once

#include "format/layout/heap_cells.h"
#include "format/layout/heap_order.h"

/* A heap's part starts with its number of cells. If that is zero, the part is that of a #Strings
 * heap in Roslyn's order, and the rest is its unused names. Otherwise there follow:
 *
 * - the number of entries;
 * - a run of bytes with a code for each cell: zero for the first entry that has the cell's value,
 * or else one more than the step from the entry that the previous code named;
 * - a code for each entry, as below;
 * - the bytes after the last entry. */
enum {
    ENTRY_FOLLOWS,   /* It starts where the one before ends. */
    ENTRY_IS_SUFFIX, /* It is a name that shares the end of the one before. */
    ENTRY_AFTER_GAP, /* The bytes between the two follow the code. */
};

/* A cell of a GUID column counts GUIDs from 1. Any other heap starts with a zero byte. */
static inline size_t offset_of_value(ColumnKind kind, uint32_t value)
{
    return kind == KIND_GUID ? (value - 1ULL) * sizeof(Guid) : value;
}

static inline size_t stored_size(ColumnKind kind, Span value)
{
    return kind == KIND_GUID
               ? sizeof(Guid)
               : value.size + (kind == KIND_STRING ? 1 : compressed_size((uint32_t)value.size));
}
