/* All the parts of a MetadataLayout together. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/reader.h"
#include "format/metadata/writer.h"

/* Returns false if the metadata has something that the parts cannot bring back. Without
 * `with_bytes`, only the order of rows is recorded. */
bool metadata_layout_record(MetadataLayout *layout, const Metadata *metadata, bool with_bytes);

/* Orders the heaps of a builder whose rows are in order, and writes it in the layout's style. With
 * a zeroed layout, that is Roslyn's. */
MUST_CHECK bool metadata_layout_write(const MetadataLayout *layout, Builder *builder, Span version,
                                      const PdbHeader *pdb, Buffer *output, Error *error);
