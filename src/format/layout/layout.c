#include "format/layout/layout.h"

#include "base/deflate.h"
#include "base/digest.h"
#include "base/varint.h"

#define MAGIC SPAN("ilk2")

#define METADATA_PART(of, part) (offsetof(Layout, of) + offsetof(MetadataLayout, part))
#define METADATA_PARTS(of)                                                              \
    METADATA_PART(of, row_order), METADATA_PART(of, strings), METADATA_PART(of, blobs), \
        METADATA_PART(of, guids), METADATA_PART(of, streams)

/* The parts in the file's order. */
static const size_t part_offsets[] = {
    offsetof(Layout, keys),
    offsetof(Layout, sources),
    offsetof(Layout, embedded_pdb),
    offsetof(Layout, tail),
    offsetof(Layout, unused_rows),
    offsetof(Layout, user_strings),
    offsetof(Layout, blank_parameters),
    offsetof(Layout, choices_in_code),
    offsetof(Layout, choices_in_tables),
    METADATA_PARTS(assembly),
    METADATA_PARTS(pdb),
    offsetof(Layout, pdb_id),
    offsetof(Layout, pdb_guard),
    offsetof(Layout, pdb_habits),
    offsetof(Layout, frame),
    offsetof(Layout, patch),
};

static Buffer *part_of(const Layout *layout, size_t index)
{
    return (Buffer *)((const char *)layout + part_offsets[index]);
}

void layout_deinit(Layout *layout)
{
    for (size_t i = 0; i < COUNT_OF(part_offsets); i++)
        buffer_deinit(part_of(layout, i));
}

void layout_seal(Buffer *file)
{
    uint64_t checksum = hash_bytes(0, buffer_since(file, LAYOUT_CHECKED_OFFSET));
    buffer_overwrite(file, 0, MAGIC);
    store_u32(file->data + MAGIC.size, (uint32_t)checksum);
    store_u32(file->data + MAGIC.size + sizeof(uint32_t), (uint32_t)(checksum >> 32));
}

uint64_t layout_checksum(Span file)
{
    Cursor cursor = cursor_at(file, MAGIC.size);
    return cursor_u64(&cursor);
}

void layout_pack(const Layout *layout, Buffer *file)
{
    CLEANUP(buffer_deinit) Buffer plain = {0};
    buffer_fill(file, 0, LAYOUT_CHECKED_OFFSET);
    buffer_u64(file, layout->owner);
    for (size_t i = 0; i < COUNT_OF(part_offsets); i++)
        put_bytes(i < LAYOUT_STORED_PARTS ? file : &plain, buffer_span(part_of(layout, i)));
    put_number(file, plain.size);
    deflate_compress(file, buffer_span(&plain));
    layout_seal(file);
}

static bool take_parts(Layout *layout, Cursor *file)
{
    for (size_t i = 0; i < LAYOUT_STORED_PARTS; i++)
        buffer_add(part_of(layout, i), take_bytes(file));
    CLEANUP(buffer_deinit) Buffer plain = {0};
    uint32_t size = take_at_most(file, UINT32_MAX);
    if (!deflate_expand(&plain, cursor_rest(file), size))
        return false;
    Cursor parts = cursor_over(buffer_span(&plain));
    for (size_t i = LAYOUT_STORED_PARTS; i < COUNT_OF(part_offsets); i++)
        buffer_add(part_of(layout, i), take_bytes(&parts));
    return cursor_finished(&parts);
}

bool layout_unpack(Layout *layout, Span file, Error *error)
{
    Cursor cursor = cursor_over(file);
    if (!span_equal(cursor_span(&cursor, MAGIC.size), MAGIC))
        return FAIL(error, "it is damaged, or is no layout: it does not start as one does");
    if (cursor_u64(&cursor) != hash_bytes(0, span_skip(file, LAYOUT_CHECKED_OFFSET)))
        return FAIL(error, "it is damaged: its checksum does not match");
    layout->owner = cursor_u64(&cursor);
    return take_parts(layout, &cursor) || FAIL(error, "it is damaged: its parts do not add up");
}
