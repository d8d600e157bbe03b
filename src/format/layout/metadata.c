#include "format/layout/metadata.h"

#include "format/layout/heap_order.h"
#include "format/layout/row_order.h"
#include "format/layout/streams.h"

bool metadata_layout_record(MetadataLayout *layout, const Metadata *metadata, bool with_bytes)
{
    bool has_rows = row_order_record(layout, metadata);
    if (!with_bytes)
        return has_rows;
    bool has_heaps = heap_order_record(layout, metadata);
    return streams_record(layout, metadata) && has_rows && has_heaps;
}

bool metadata_layout_write(const MetadataLayout *layout, Builder *builder, Span version,
                           const PdbHeader *pdb, Buffer *output, Error *error)
{
    heap_order_apply(layout, builder);
    MetadataStyle style = streams_style(layout, builder, pdb);
    return metadata_write(&(MetadataParts){builder, &style, version, pdb}, output, error);
}
