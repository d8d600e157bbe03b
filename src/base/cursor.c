#include "base/cursor.h"

uint32_t cursor_compressed_rest(Cursor *cursor, uint32_t first_byte)
{
    uint32_t value = first_byte;
    if (value >= 0xE0) {
        cursor_fail(cursor);
        return 0;
    }
    int further_bytes = value < 0xC0 ? 1 : 3;
    for (value &= 0x3F; further_bytes > 0; further_bytes--)
        value = value << 8 | cursor_u8(cursor);
    return cursor->failed ? 0 : value;
}

int32_t cursor_compressed_signed(Cursor *cursor)
{
    size_t start = cursor->offset;
    uint32_t rotated = cursor_compressed(cursor);
    size_t size = cursor->offset - start;
    int32_t bias = size == 1 ? 0x40 : size == 2 ? 0x2000 : 0x10000000;
    return (int32_t)(rotated >> 1) - (rotated & 1 ? bias : 0);
}

uint32_t cursor_count(Cursor *cursor)
{
    uint32_t count = cursor_compressed(cursor);
    if (count <= cursor_remaining(cursor))
        return count;
    cursor_fail(cursor);
    return 0;
}

Span cursor_counted(Cursor *cursor)
{
    return cursor_span(cursor, cursor_compressed(cursor));
}

Span cursor_terminated(Cursor *cursor)
{
    Span text = cursor_span(cursor, span_find(span_skip(cursor->bytes, cursor->offset), 0));
    cursor_skip(cursor, 1);
    return cursor->failed ? (Span){0} : text;
}
