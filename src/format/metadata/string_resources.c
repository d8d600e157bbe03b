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
static void visit_file(Span file, uint32_t resource, StringResourceVisit *visit, void *context)
{
    Cursor cursor = cursor_over(file);
    if (cursor_u32(&cursor) != RESOURCES_MAGIC)
        return;
    cursor_u32(&cursor); /* The version of the first header. */
    cursor_skip(&cursor, cursor_u32(&cursor));
    uint32_t version = cursor_u32(&cursor), count = cursor_u32(&cursor);
    for (uint32_t types = cursor_u32(&cursor); types && !cursor.failed; types--)
        take_counted(&cursor);
    cursor_align(&cursor, RESOURCES_ALIGNMENT);
    cursor_skip(&cursor, (uint64_t)count * 2 * sizeof(uint32_t));
    uint64_t values = cursor_u32(&cursor);
    for (; version == RESOURCES_VERSION && count && !cursor.failed; count--) {
        StringResource string = {resource, .name = take_counted(&cursor)};
        Cursor value = cursor_at(file, values + cursor_u32(&cursor));
        bool is_string = take_number(&value) == RESOURCE_TYPE_STRING;
        string.text = take_counted(&value);
        if (is_string && !value.failed)
            visit(context, &string);
    }
}

void string_resources_visit(const Module *module, StringResourceVisit *visit, void *context)
{
    const Metadata *metadata = &module->metadata;
    ROWS_EACH (row, metadata_all(metadata, TABLE_MANIFEST_RESOURCE)) {
        Cursor cursor = cursor_at(module->image.managed_resources,
                                  metadata_number(metadata, MANIFEST_RESOURCE_OFFSET, row));
        if (!token_row(metadata_token(metadata, MANIFEST_RESOURCE_IMPLEMENTATION, row)))
            visit_file(cursor_span(&cursor, cursor_u32(&cursor)), row, visit, context);
    }
}

static void take_if_first_of_name(void *context, const StringResource *string)
{
    StringResource *wanted = context;
    if (!wanted->resource && span_equal(string->name, wanted->name))
        *wanted = *string;
}

bool string_resource_find(const Module *module, Span name, Span *text)
{
    StringResource wanted = {.name = name};
    string_resources_visit(module, take_if_first_of_name, &wanted);
    *text = wanted.text;
    return wanted.resource;
}
