#include "debug/values/scalar_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "syntax/literal.h"

/* The fewest digits that read back as the same number. As in .NET, an exponent is used only for a
 * small number, or where zeros would have to be made up beyond the type's precision. */
static void spell_real(Buffer *text, uint64_t bits, unsigned size)
{
    double real = float_from_bits(bits, size);
    if (!isfinite(real)) {
        buffer_text(text, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char digits[32];
    int count = 0;
    do
        snprintf(digits, sizeof digits, "%.*E", count++, real);
    while (size == sizeof(float) ? strtof(digits, NULL) != real : strtod(digits, NULL) != real);
    int exponent = (int)strtol(strchr(digits, 'E') + 1, NULL, 10);
    if (exponent < -4 || exponent >= (size == sizeof(float) ? 9 : 17))
        buffer_text(text, digits);
    else
        buffer_format(text, "%.*f", MAXIMUM(count - 1 - exponent, 0), strtod(digits, NULL));
}

void scalar_spell(Buffer *text, ElementType element, uint64_t bits)
{
    uint8_t unit[2];
    switch (element) {
    case ELEMENT_BOOLEAN:
        buffer_text(text, bits ? "true" : "false");
        break;
    case ELEMENT_CHAR:
        store_u16(unit, (uint16_t)bits);
        characters_spell(text, span_make(unit, sizeof unit), '\'');
        break;
    case ELEMENT_I1:
    case ELEMENT_I2:
    case ELEMENT_I4:
    case ELEMENT_I8:
    case ELEMENT_I:
        buffer_decimal(text, (int64_t)bits);
        break;
    case ELEMENT_R4:
    case ELEMENT_R8:
        spell_real(text, bits, element_size(element));
        break;
    case ELEMENT_POINTER:
        buffer_format(text, "0x%" PRIx64, bits);
        break;
    default:
        buffer_format(text, "%" PRIu64, bits);
    }
}

void scalar_spell_hexadecimal(Buffer *text, ElementType element, uint64_t bits)
{
    if ((element < ELEMENT_I1 || element > ELEMENT_U8) && element != ELEMENT_I &&
        element != ELEMENT_U) {
        scalar_spell(text, element, bits);
        return;
    }
    int size = element_size(element) ? (int)element_size(element) : (int)sizeof bits;
    buffer_format(text, "0x%0*" PRIx64, 2 * size, bits & UINT64_MAX >> (64 - 8 * size));
}

static bool is_surrogate(uint32_t character)
{
    return character >= 0xD800 && character <= 0xDFFF;
}

static void spell_character(Buffer *text, uint32_t character, char quote)
{
    static const char letters[' '] = {['\0'] = '0', ['\a'] = 'a', ['\b'] = 'b', ['\t'] = 't',
                                      ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f', ['\r'] = 'r'};
    if (character < sizeof letters && letters[character])
        buffer_format(text, "\\%c", letters[character]);
    else if (quote && (character == '\\' || character == (uint32_t)quote))
        buffer_format(text, "\\%c", (char)character);
    else if (character_is_invisible(character) || is_surrogate(character))
        buffer_format(text, "\\u%04x", character);
    else
        utf8_encode(text, character);
}

void characters_spell(Buffer *text, Span units, char quote)
{
    buffer_fill(text, (uint8_t)quote, quote != 0);
    for (Cursor cursor = cursor_over(units); cursor_remaining(&cursor);) {
        uint32_t character = cursor_u16(&cursor);
        Cursor after_pair = cursor;
        uint32_t second = cursor_u16(&after_pair);
        if (character >> 10 == 0xD800 >> 10 && second >> 10 == 0xDC00 >> 10) {
            character = 0x10000 + ((character & 0x3FF) << 10 | (second & 0x3FF));
            cursor = after_pair;
        }
        spell_character(text, character, quote);
    }
    buffer_fill(text, (uint8_t)quote, quote != 0);
}
