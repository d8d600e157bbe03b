/* The style of the metadata: its headers, its padding, and its streams, with any extra ones. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/reader.h"
#include "format/metadata/writer.h"

/* Returns false if the metadata has something that a MetadataStyle cannot say. */
bool streams_record(MetadataLayout *layout, const Metadata *metadata);

/* The result borrows from the layout. */
MetadataStyle streams_style(const MetadataLayout *layout, const Builder *builder, bool is_pdb);
