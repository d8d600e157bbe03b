/* UTF-8, used in names and IL text, and UTF-16, used in string literals and by the runtime. .NET
 * strings may hold lone surrogates, which the C library's converters refuse. */
#pragma once

#include "base/buffer.h"

enum {
    REPLACEMENT_CHARACTER = 0xFFFD
};

/* Returns -1 if the character is not a hexadecimal digit. */
static inline int hex_digit_value(uint8_t character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    character |= 'a' - 'A';
    return character >= 'a' && character <= 'f' ? character - 'a' + 10 : -1;
}

static inline bool utf8_continues(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Decodes the first character of a text that is not empty. Returns its size, or 0 if malformed. */
size_t utf8_decode(Span text, uint32_t *character);
void utf8_encode(Buffer *text, uint32_t character);
bool utf8_valid(Span text);

/* Appends little-endian UTF-16. Fails if `text` is not UTF-8. */
MUST_CHECK bool utf8_to_utf16(Buffer *units, Span text);

/* Appends UTF-8. A lone surrogate or an odd last byte becomes U+FFFD, and makes the result
 * false. */
bool utf16_to_utf8(Buffer *text, Span little_endian_units);

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
