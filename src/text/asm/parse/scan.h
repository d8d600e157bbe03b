/* The hot loops of the lexer.
 *
 * Each scans sixteen bytes at a time with SSE2, and leaves the tail to its `_bytewise` version,
 * which other processors use throughout. Neither reads at or beyond `end`. */
#pragma once

#include "syntax/lexicon.h"
#include "text/asm/source.h"

static inline TextPlace scan_spaces_bytewise(TextPlace next, TextPlace end)
{
    while (next < end && character_is(*next, CHARACTER_SPACE))
        next++;
    return next;
}

static inline TextPlace scan_word_bytewise(TextPlace next, TextPlace end)
{
    while (next < end && *next < 0x80 && (character_is(*next, CHARACTER_IN_NAME) || *next == '.'))
        next++;
    return next;
}

static inline TextPlace scan_line_bytewise(TextPlace next, TextPlace end)
{
    while (next < end && *next != '\n' && *next != '\r')
        next++;
    return next;
}

static inline TextPlace scan_plain_bytewise(TextPlace next, TextPlace end)
{
    while (next < end && *next != '{' && *next != '}' && *next != '/' && *next != '"' &&
           *next != '\'')
        next++;
    return next;
}

#ifdef __SSE2__

#include <emmintrin.h>

typedef uint8_t Chunk __attribute__((vector_size(16)));

#define CHUNK_WITHIN(chunk, low, high) ((Chunk)((chunk) - (low)) <= (high) - (low))
#define CHUNK_BITS(condition) ((unsigned)_mm_movemask_epi8((__m128i)(condition)))

/* `stops` has a bit for each byte of a chunk at which the scan ends. */
ALWAYS_INLINE TextPlace scan_chunks(TextPlace next, TextPlace end, unsigned (*stops)(Chunk),
                                    TextPlace (*bytewise)(TextPlace, TextPlace))
{
    for (Chunk chunk; end - next >= (ptrdiff_t)sizeof chunk; next += sizeof chunk) {
        memcpy(&chunk, next, sizeof chunk);
        uint16_t found = (uint16_t)stops(chunk);
        if (found)
            return next + __builtin_ctz(found);
    }
    return bytewise(next, end);
}

static inline unsigned ends_spaces(Chunk chunk)
{
    return ~CHUNK_BITS((chunk == ' ') | CHUNK_WITHIN(chunk, '\t', '\r'));
}

static inline unsigned ends_word(Chunk chunk)
{
    return ~CHUNK_BITS(CHUNK_WITHIN(chunk, '_', 'z') | CHUNK_WITHIN(chunk, '?', 'Z') |
                       CHUNK_WITHIN(chunk, '0', '9') | CHUNK_WITHIN(chunk, '#', '$') |
                       (chunk == '.'));
}

static inline unsigned ends_line(Chunk chunk)
{
    return CHUNK_BITS((chunk == '\n') | (chunk == '\r'));
}

static inline unsigned ends_plain(Chunk chunk)
{
    return CHUNK_BITS((chunk == '{') | (chunk == '}') | (chunk == '/') | (chunk == '"') |
                      (chunk == '\''));
}

#define SCAN(what, next, end) scan_chunks(next, end, ends_##what, scan_##what##_bytewise)
#else
#define SCAN(what, next, end) scan_##what##_bytewise(next, end)
#endif

ALWAYS_INLINE TextPlace scan_spaces(TextPlace next, TextPlace end)
{
    return SCAN(spaces, next, end);
}

/* Passes over the ASCII characters of names, and dots. */
ALWAYS_INLINE TextPlace scan_word(TextPlace next, TextPlace end)
{
    return SCAN(word, next, end);
}

/* Stops at the first byte of one of base/text.h's ENDINGS_USUAL. */
ALWAYS_INLINE TextPlace scan_line(TextPlace next, TextPlace end)
{
    return SCAN(line, next, end);
}

/* Passes over what cannot open or close a block, a comment or a quotation. */
ALWAYS_INLINE TextPlace scan_plain(TextPlace next, TextPlace end)
{
    return SCAN(plain, next, end);
}
