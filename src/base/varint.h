/* Numbers of any size in as few bytes as they need (LEB128), for ilk's own binary formats. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

static inline void put_number(Buffer *buffer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_u8(buffer, (uint32_t)number | 0x80);
    buffer_u8(buffer, (uint32_t)number);
}

static inline uint64_t take_number(Cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_u8(cursor);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    cursor_fail(cursor);
    return 0;
}

/* Fails, and gives zero, if the number is larger than `most`. */
static inline uint32_t take_at_most(Cursor *cursor, uint64_t most)
{
    uint64_t number = take_number(cursor);
    if (number <= most && number <= UINT32_MAX)
        return (uint32_t)number;
    cursor_fail(cursor);
    return 0;
}

/* The step from one number to another, as a number that is small if the two are close. */
static inline uint64_t step_between(uint32_t from, uint32_t to)
{
    return to >= from ? (uint64_t)(to - from) << 1 : ((uint64_t)(from - to) << 1) - 1;
}

static inline uint32_t after_step(uint32_t from, uint64_t step)
{
    return (uint32_t)(step & 1 ? from - (step >> 1) - 1 : from + (step >> 1));
}

/* A size, then that many bytes. */
static inline void put_bytes(Buffer *buffer, Span bytes)
{
    put_number(buffer, bytes.size);
    buffer_add(buffer, bytes);
}

static inline Span take_bytes(Cursor *cursor)
{
    return cursor_span(cursor, take_number(cursor));
}
