#include "format/pdb/windows/custom_info.h"

#include "base/cursor.h"

enum {
    KNOWN_VERSION = 4,
    LIST_HEADER_SIZE = 4,
    RECORD_HEADER_SIZE = 8,
};

static void read_record(CustomInfo *info, Cursor *list)
{
    uint8_t version = cursor_u8(list), kind = cursor_u8(list);
    cursor_skip(list, 1);
    uint8_t padding = cursor_u8(list);
    Span record = cursor_span(list, (uint64_t)cursor_u32(list) - RECORD_HEADER_SIZE);
    /* The compilers before Roslyn left that byte uninitialised, in the kinds that they knew. */
    if (kind > CUSTOM_DYNAMIC_LOCALS)
        record.size -= MINIMUM(padding, record.size);
    if (version == KNOWN_VERSION && kind < CUSTOM_KIND_COUNT)
        info->records[kind] = record;
}

bool custom_info_read(CustomInfo *info, Span bytes)
{
    *info = (CustomInfo){0};
    if (span_at(bytes, 0) != KNOWN_VERSION)
        return true;
    Cursor list = cursor_at(bytes, LIST_HEADER_SIZE);
    while (cursor_remaining(&list) >= RECORD_HEADER_SIZE)
        read_record(info, &list);
    return !list.failed;
}
