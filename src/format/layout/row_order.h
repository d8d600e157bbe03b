/* The order of rows that have equal keys in a sorted table, where the text does not show it. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/view.h"

/* Returns false if a table is not sorted, which no layout brings back. */
bool row_order_record(MetadataLayout *layout, const Metadata *metadata);

/* Sorts every table, as builder_sort_rows does. */
void row_order_apply(const MetadataLayout *layout, Builder *builder);
