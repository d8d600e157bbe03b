/* The checked cursor through which untrusted bytes are read.
 *
 * A read past the end, or of a malformed number, yields zero and sets `failed`, as does every read
 * after it. So a record is read field by field and checked once, before anything acts on it. */
#pragma once

#include "base/span.h"

typedef struct Cursor {
    Span bytes;
    size_t offset;
    bool failed;
} Cursor;

static inline size_t cursor_remaining(const Cursor *cursor)
{
    return cursor->bytes.size - cursor->offset;
}

static inline void cursor_fail(Cursor *cursor)
{
    cursor->offset = cursor->bytes.size;
    cursor->failed = true;
}

static inline Cursor cursor_over(Span bytes)
{
    return (Cursor){.bytes = bytes};
}

/* Whether every byte was read, and no more. */
static inline bool cursor_finished(const Cursor *cursor)
{
    return !cursor->failed && cursor_remaining(cursor) == 0;
}

static inline Span cursor_span(Cursor *cursor, uint64_t size)
{
    Span part = {0};
    if (span_slice(cursor->bytes, cursor->offset, size, &part))
        cursor->offset += size;
    else
        cursor_fail(cursor);
    return part;
}

static inline Span cursor_rest(Cursor *cursor)
{
    return cursor_span(cursor, cursor_remaining(cursor));
}

static inline void cursor_skip(Cursor *cursor, uint64_t size)
{
    cursor_span(cursor, size);
}

static inline Cursor cursor_at(Span bytes, uint64_t offset)
{
    Cursor cursor = cursor_over(bytes);
    cursor_skip(&cursor, offset);
    return cursor;
}

static inline void cursor_align(Cursor *cursor, size_t alignment)
{
    cursor_skip(cursor, ALIGN_UP(cursor->offset, alignment) - cursor->offset);
}

/* The next byte without taking it; zero at the end, which is no failure. */
static inline uint8_t cursor_peek(const Cursor *cursor)
{
    return cursor_remaining(cursor) ? cursor->bytes.data[cursor->offset] : 0;
}

static inline uint8_t cursor_u8(Cursor *cursor)
{
    Span bytes = cursor_span(cursor, 1);
    return bytes.data ? bytes.data[0] : 0;
}

static inline uint16_t cursor_u16(Cursor *cursor)
{
    Span bytes = cursor_span(cursor, 2);
    return bytes.data ? load_u16(bytes.data) : 0;
}

static inline uint32_t cursor_u32(Cursor *cursor)
{
    Span bytes = cursor_span(cursor, 4);
    return bytes.data ? load_u32(bytes.data) : 0;
}

static inline uint64_t cursor_u64(Cursor *cursor)
{
    Span bytes = cursor_span(cursor, 8);
    return bytes.data ? load_u64(bytes.data) : 0;
}

/* Reads an unsigned integer of `size` bytes, at most eight. */
static inline uint64_t cursor_little_endian(Cursor *cursor, unsigned size)
{
    if (cursor_remaining(cursor) < sizeof(uint64_t))
        return load_little_endian(cursor_span(cursor, size));
    uint64_t bits = load_u64(cursor->bytes.data + cursor->offset);
    cursor->offset += size;
    return bits & ~(UINT64_MAX << 4 * size << 4 * size);
}

uint32_t cursor_compressed_rest(Cursor *cursor, uint32_t first_byte);

/* ECMA-335 II.23.2. */
static inline uint32_t cursor_compressed(Cursor *cursor)
{
    uint32_t first = cursor_u8(cursor);
    return first < 0x80 ? first : cursor_compressed_rest(cursor, first);
}

int32_t cursor_compressed_signed(Cursor *cursor);

/* A compressed count of items that follow. Fails if fewer bytes than that remain. */
uint32_t cursor_count(Cursor *cursor);

/* A compressed size, then that many bytes. */
Span cursor_counted(Cursor *cursor);

/* Reads a zero-terminated string. The terminator is consumed but not returned. */
Span cursor_terminated(Cursor *cursor);
