#include "debug/scalar_text.h"

#include <inttypes.h>

#include "base/unicode.h"
#include "syntax/literal.h"

enum {
    DECIMAL_SCALE_SHIFT = 16,
    DECIMAL_SIGN_SHIFT = 31,
};

static void spell_real(Buffer *text, uint64_t bits, unsigned size)
{
    if (spell_float(text, bits, size)) {
        if (span_ends_with(buffer_span(text), SPAN(".0")))
            text->size -= 2;
        return;
    }
    unsigned fraction_bits = size == sizeof(float) ? 23 : 52;
    if (bits & ((UINT64_C(1) << fraction_bits) - 1))
        buffer_text(text, "NaN");
    else
        buffer_text(text, bits >> (8 * size - 1) ? "-Infinity" : "Infinity");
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
        buffer_decimal(text, (int8_t)bits);
        break;
    case ELEMENT_I2:
        buffer_decimal(text, (int16_t)bits);
        break;
    case ELEMENT_I4:
        buffer_decimal(text, (int32_t)bits);
        break;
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

void decimal_spell(Buffer *text, uint32_t flags, uint32_t high, uint64_t low)
{
    unsigned __int128 number = (unsigned __int128)high << 64 | low;
    unsigned scale = (uint8_t)(flags >> DECIMAL_SCALE_SHIFT);
    if (flags >> DECIMAL_SIGN_SHIFT && number)
        buffer_char(text, '-');
    size_t start = text->size;
    for (unsigned place = 0; number || place <= scale; place++, number /= 10) {
        if (place && place == scale)
            buffer_insert(text, start, SPAN("."));
        char digit = (char)('0' + number % 10);
        buffer_insert(text, start, span_make(&digit, 1));
    }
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
    else if (character == '\\' || character == (uint32_t)quote)
        buffer_format(text, "\\%c", (char)character);
    else if (character_is_invisible(character) || is_surrogate(character))
        buffer_format(text, "\\u%04x", character);
    else
        utf8_encode(text, character);
}

void characters_spell(Buffer *text, Span units, char quote)
{
    buffer_char(text, quote);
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
    buffer_char(text, quote);
}
