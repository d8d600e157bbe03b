/* A borrowed run of bytes: a file, a blob or a UTF-8 string. It is not terminated, and its
 * `data` is null only if it is empty. */
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/macros.h"

typedef struct Span {
    const uint8_t *data;
    size_t size;
} Span;

#define SPAN(literal) ((Span){(const uint8_t *)"" literal, sizeof(literal) - 1})

/* The two arguments of printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).size, (span).data ? (const char *)(span).data : ""

static inline Span span_make(const void *data, size_t size)
{
    return (Span){data, size};
}

ALWAYS_INLINE Span span_of(const char *string)
{
    return span_make(string, strlen(string));
}

/* The byte at `index`, or 0 past the end. */
static inline uint8_t span_at(Span span, size_t index)
{
    return span.data && index < span.size ? span.data[index] : 0;
}

static inline bool span_equal(Span a, Span b)
{
    return a.size == b.size && (!a.data || !b.data || memcmp(a.data, b.data, a.size) == 0);
}

/* Ignores the case of ASCII letters only. */
static inline bool span_equal_in_any_case(Span a, Span b)
{
    size_t same = 0;
    while (same < a.size && tolower(span_at(a, same)) == tolower(span_at(b, same)))
        same++;
    return same == a.size && same == b.size;
}

/* As strcmp. */
static inline int span_compare(Span a, Span b)
{
    int order = a.data && b.data ? memcmp(a.data, b.data, MINIMUM(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool span_is(Span span, const char *string)
{
    return span_equal(span, span_of(string));
}

/* What follows the first `count` bytes; empty if there are no more than that. */
static inline Span span_skip(Span span, size_t count)
{
    return count < span.size ? span_make(span.data + count, span.size - count) : (Span){0};
}

/* Takes a part whose bounds come from input. Fails if it does not lie within `span`. */
MUST_CHECK static inline bool span_slice(Span span, uint64_t offset, uint64_t size, Span *part)
{
    if (offset > span.size || size > span.size - offset)
        return false;
    *part = span_make(span.data ? span.data + offset : NULL, size);
    return true;
}

/* Whether `place` is one of the span's bytes, or its end. */
static inline bool span_reaches(Span span, const uint8_t *place)
{
    return span.data && (uintptr_t)place - (uintptr_t)span.data <= span.size;
}

static inline bool span_starts_with(Span span, Span prefix)
{
    return span.size >= prefix.size && span_equal(span_make(span.data, prefix.size), prefix);
}

static inline bool span_ends_with(Span span, Span suffix)
{
    return span.size >= suffix.size && span_equal(span_skip(span, span.size - suffix.size), suffix);
}

/* The index of the first `byte`, or the span's size if there is none. */
static inline size_t span_find(Span span, uint8_t byte)
{
    const uint8_t *found = span.data ? memchr(span.data, byte, span.size) : NULL;
    return found ? (size_t)(found - span.data) : span.size;
}

/* The index of the last `byte`, or the span's size if there is none. */
static inline size_t span_find_last(Span span, uint8_t byte)
{
    for (size_t end = span.size; end > 0; end--)
        if (span_at(span, end - 1) == byte)
            return end - 1;
    return span.size;
}

/* Removes and returns the bytes before the first `separator`. The separator is removed too. */
static inline Span span_split(Span *span, uint8_t separator)
{
    Span head = span_make(span->data, span_find(*span, separator));
    *span = span_skip(span_skip(*span, head.size), 1);
    return head;
}

/* Removes `prefix` if the span starts with it, and says whether it did. */
static inline bool span_take(Span *span, Span prefix)
{
    bool present = span_starts_with(*span, prefix);
    if (present)
        *span = span_skip(*span, prefix.size);
    return present;
}

/* The index of the first `part`, or the span's size if there is none. */
static inline size_t span_search(Span span, Span part)
{
    size_t start = 0;
    while (start < span.size && !span_starts_with(span_skip(span, start), part))
        start += 1 + span_find(span_skip(span, start + 1), span_at(part, 0));
    return start;
}

/* Without the white space around it. */
static inline Span span_trim(Span text)
{
    while (isspace(span_at(text, 0)))
        text = span_skip(text, 1);
    while (isspace(span_at(text, text.size - 1)))
        text.size--;
    return text;
}

/* Without the zero bytes at its end. */
static inline Span span_trim_zeros(Span bytes)
{
    while (bytes.size && !span_at(bytes, bytes.size - 1))
        bytes.size--;
    return bytes;
}

/* Little-endian integers, at addresses that the caller has checked. */

static inline uint16_t load_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t load_u32(const uint8_t *bytes)
{
    return load_u16(bytes) | (uint32_t)load_u16(bytes + 2) << 16;
}

static inline uint64_t load_u64(const uint8_t *bytes)
{
    return load_u32(bytes) | (uint64_t)load_u32(bytes + 4) << 32;
}

/* Loads an unsigned integer of at most eight bytes. */
static inline uint64_t load_little_endian(Span bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint64_t)span_at(bytes, i) << 8 * i;
    return value;
}

/* The signed value of the low `size` bytes of `bits`. */
static inline int64_t sign_extend(uint64_t bits, unsigned size)
{
    unsigned unused_bits = (64 - 8 * size) % 64;
    return (int64_t)(bits << unused_bits) >> unused_bits;
}

static inline void store_u16(uint8_t *bytes, uint16_t value)
{
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static inline void store_u32(uint8_t *bytes, uint32_t value)
{
    store_u16(bytes, (uint16_t)value);
    store_u16(bytes + 2, (uint16_t)(value >> 16));
}
