#include "syntax/literal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "syntax/phrase.h"

static bool is_dotted_name(Span name)
{
    for (size_t dot; (dot = span_find(name, '.')) < name.size; name = span_skip(name, dot + 1))
        if (!is_plain_word(span_make(name.data, dot)))
            return false;
    return is_plain_word(name);
}

static bool needs_quotes(Span name, bool dots_allowed)
{
    return !(is_plain_word(name) || (dots_allowed && is_dotted_name(name))) ||
           lexicon_find(lexicon_get(), name);
}

static void spell_any_name(Buffer *text, Span name, bool dots_allowed)
{
    if (needs_quotes(name, dots_allowed))
        spell_quoted(text, name, '\'');
    else
        buffer_add(text, name);
}

void spell_name(Buffer *text, Span name)
{
    spell_any_name(text, name, true);
}

void spell_simple_name(Buffer *text, Span name)
{
    spell_any_name(text, name, false);
}

bool character_is_invisible(uint32_t character)
{
    return character < ' ' || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x200B && character <= 0x200F) ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xFEFF ||
           character == 0xFFFE || character == 0xFFFF;
}

static void spell_escape(Buffer *text, uint8_t byte)
{
    static const char letters[' '] = {['\a'] = 'a', ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',
                                      ['\v'] = 'v', ['\f'] = 'f', ['\r'] = 'r'};
    buffer_char(text, '\\');
    if (byte < sizeof letters && letters[byte])
        buffer_char(text, letters[byte]);
    else
        for (int shift = 6; shift >= 0; shift -= 3)
            buffer_char(text, '0' + (byte >> shift & 7));
}

static size_t plain_size(Span bytes, char quote)
{
    size_t size = 0;
    while (size < bytes.size && bytes.data[size] >= ' ' && bytes.data[size] <= '~' &&
           bytes.data[size] != '\\' && bytes.data[size] != (uint8_t)quote)
        size++;
    return size;
}

/* A `quote` of zero leaves backslashes and tabs as they are. */
static void spell_escaped(Buffer *text, Span bytes, char quote)
{
    for (size_t size; bytes.data && bytes.size; bytes = span_skip(bytes, size)) {
        if ((size = plain_size(bytes, quote))) {
            buffer_add(text, span_make(bytes.data, size));
            continue;
        }
        uint32_t character;
        size = utf8_decode(bytes, &character);
        if (!size || (character_is_invisible(character) && (quote || character != '\t'))) {
            spell_escape(text, bytes.data[0]);
            size = 1;
            continue;
        }
        if (quote && (character == '\\' || character == (uint32_t)quote))
            buffer_char(text, '\\');
        buffer_add(text, span_make(bytes.data, size));
    }
}

void spell_quoted(Buffer *text, Span bytes, char quote)
{
    buffer_char(text, quote);
    spell_escaped(text, bytes, quote);
    buffer_char(text, quote);
}

void spell_comment(Buffer *text, Span bytes)
{
    spell_escaped(text, bytes, 0);
}

void spell_printable(Buffer *text, Span bytes)
{
    while (span_find(bytes, '\t') < bytes.size) {
        spell_comment(text, span_split(&bytes, '\t'));
        buffer_text(text, "\\t");
    }
    spell_comment(text, bytes);
}

void spell_string(Buffer *text, Span units)
{
    CLEANUP(buffer_deinit) Buffer converted = {0};
    /* Microsoft's assembler would end a quoted string at a zero. */
    if (utf16_to_utf8(&converted, units) &&
        span_find(buffer_span(&converted), 0) == converted.size) {
        spell_quoted(text, buffer_span(&converted), '"');
    } else {
        buffer_text(text, "bytearray ");
        spell_bytes(text, units);
    }
}

void spell_hex_bytes(Buffer *text, Span bytes)
{
    uint8_t *next = buffer_extend(text, bytes.size * 3);
    for (size_t i = 0; i < bytes.size; i++) {
        *next++ = "0123456789ABCDEF"[bytes.data[i] >> 4];
        *next++ = "0123456789ABCDEF"[bytes.data[i] & 15];
        *next++ = ' ';
    }
}

void spell_bytes(Buffer *text, Span bytes)
{
    buffer_char(text, '(');
    spell_hex_bytes(text, bytes);
    buffer_char(text, ')');
}

double float_from_bits(uint64_t bits, unsigned size)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return size == sizeof single ? single.value : wide.value;
}

bool spell_float(Buffer *text, uint64_t bits, unsigned size)
{
    double value = float_from_bits(bits, size);
    if (!isfinite(value))
        return false;
    char digits[32];
    for (int precision = size == sizeof(float) ? 6 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        double read_back = strtod(digits, NULL);
        if ((size == sizeof(float) ? (float)read_back : read_back) == value)
            break;
    }
    /* Without a point, the number would be taken for a bit pattern. */
    size_t mantissa = strcspn(digits, "e");
    buffer_add(text, span_make(digits, mantissa));
    if (!strchr(digits, '.'))
        buffer_text(text, ".0");
    buffer_text(text, digits + mantissa);
    return true;
}

static bool spell_number_constant(Buffer *text, ElementType type, Span value,
                                  const LiteralStyle *style)
{
    unsigned size = element_size(type);
    if (!size || value.size != size || !spell_item(text, PHRASES_ELEMENT, type))
        return false;
    uint64_t bits = load_little_endian(value);

    buffer_char(text, '(');
    if (type == ELEMENT_BOOLEAN && bits <= 1) {
        buffer_text(text, bits ? "true" : "false");
    } else if ((type != ELEMENT_R4 && type != ELEMENT_R8) ||
               !style->float_constant(text, bits, size)) {
        buffer_text(text, "0x");
        buffer_hex_upper(text, bits,
                         style->trims_64_bit_integers && size == sizeof bits && type != ELEMENT_R8
                             ? 1
                             : 2 * (int)size);
    }
    buffer_char(text, ')');
    return true;
}

bool spell_constant(Buffer *text, ElementType type, Span value, const LiteralStyle *style)
{
    if (type == ELEMENT_STRING)
        style->string(text, value);
    else if (type == ELEMENT_CLASS && span_equal(value, SPAN("\0\0\0\0")))
        buffer_text(text, "nullref");
    else
        return spell_number_constant(text, type, value, style);
    return true;
}
