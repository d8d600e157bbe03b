#include "format/metadata/string_resources.h"

#include "base/cursor.h"

#define RESOURCES_MAGIC 0xBEEFCACEu

enum {
    RESOURCES_VERSION = 2,
    RESOURCES_ALIGNMENT = 8,
    RESOURCE_TYPE_STRING = 1,
};

/* Reads BinaryWriter's 7-bit encoded integer: seven bits to a byte, the lowest first. */
static uint32_t take_number(Cursor *cursor)
{
    uint32_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = cursor_u8(cursor);
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

static Span take_counted(Cursor *cursor)
{
    return cursor_span(cursor, take_number(cursor));
}

/* After the headers come the names of types, a hash and a position for each name, and then the
 * names themselves, each with the position of its value. */
static bool find_in_file(Span file, Span name, Span *text)
{
    Cursor cursor = cursor_over(file);
    if (cursor_u32(&cursor) != RESOURCES_MAGIC)
        return false;
    cursor_u32(&cursor); /* The version of the first header. */
    cursor_skip(&cursor, cursor_u32(&cursor));
    uint32_t version = cursor_u32(&cursor), count = cursor_u32(&cursor);
    for (uint32_t types = cursor_u32(&cursor); types && !cursor.failed; types--)
        take_counted(&cursor);
    cursor_align(&cursor, RESOURCES_ALIGNMENT);
    cursor_skip(&cursor, (uint64_t)count * 2 * sizeof(uint32_t));
    uint64_t values = cursor_u32(&cursor);
    for (; version == RESOURCES_VERSION && count && !cursor.failed; count--) {
        bool is_wanted = span_equal(take_counted(&cursor), name);
        Cursor value = cursor_at(file, values + cursor_u32(&cursor));
        if (is_wanted && take_number(&value) == RESOURCE_TYPE_STRING) {
            *text = take_counted(&value);
            return !value.failed;
        }
    }
    return false;
}

bool string_resource_find(const Module *module, Span name, Span *text)
{
    const Metadata *metadata = &module->metadata;
    ROWS_EACH (row, metadata_all(metadata, TABLE_MANIFEST_RESOURCE)) {
        Cursor cursor = cursor_at(module->image.managed_resources,
                                  metadata_number(metadata, MANIFEST_RESOURCE_OFFSET, row));
        if (!token_row(metadata_token(metadata, MANIFEST_RESOURCE_IMPLEMENTATION, row)) &&
            find_in_file(cursor_span(&cursor, cursor_u32(&cursor)), name, text))
            return true;
    }
    return false;
}
