/* The order of the #Strings, #Blob and #GUID heaps, and whatever is in them that no cell uses.
 *
 * A heap is a list of *entries*, one for each offset that a cell has. The layout gives a cell its
 * entry's number where the cell is the first to use that entry, or does not use the first entry
 * with its value. The values themselves come from the text. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/view.h"

/* Returns false if entries overlap or are malformed, which no layout brings back. */
bool heap_order_record(MetadataLayout *layout, const Metadata *metadata);

/* The rows must be in their final order. A heap keeps the default order if its number of cells has
 * changed. Nothing may be added to the builder afterwards. */
void heap_order_apply(const MetadataLayout *layout, Builder *builder);
