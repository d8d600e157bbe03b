/* Numbers, characters and strings as C# writes them. */
#include <stdlib.h>

#include "base/unicode.h"
#include "debug/expressions/syntax/tree.h"

bool literal_starts(Span text)
{
    uint8_t first = span_at(text, 0), second = span_at(text, 1);
    return isdigit(first) || (first == '.' && isdigit(second)) || first == '"' || first == '\'' ||
           (first == '@' && second == '"');
}

static bool is_digit(uint8_t character, unsigned base)
{
    return hex_digit_value(character) >= 0 && (unsigned)hex_digit_value(character) < base;
}

static void take_digits(Span *text, unsigned base, Buffer *digits)
{
    for (; is_digit(span_at(*text, 0), base) || span_at(*text, 0) == '_';
         *text = span_skip(*text, 1))
        if (text->data[0] != '_')
            buffer_char(digits, text->data[0]);
}

/* Says whether there was a fraction or an exponent. */
static bool take_real_part(Span *text, Buffer *digits)
{
    size_t size_before = digits->size;
    if (isdigit(span_at(*text, 1)) && span_take(text, SPAN("."))) {
        buffer_char(digits, '.');
        take_digits(text, 10, digits);
    }
    size_t mark_size = 1 + (span_at(*text, 1) == '+' || span_at(*text, 1) == '-');
    if (tolower(span_at(*text, 0)) == 'e' && isdigit(span_at(*text, mark_size))) {
        buffer_add(digits, span_make(text->data, mark_size));
        *text = span_skip(*text, mark_size);
        take_digits(text, 10, digits);
    }
    return digits->size > size_before;
}

/* An integer literal has the first of int, uint, long and ulong that its suffix allows and its
 * value fits. */
static bool make_integer(Span digits, unsigned base, const char *suffix, Value *value, Error *error)
{
    uint64_t number = 0;
    for (size_t i = 0; i < digits.size; i++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, (unsigned)hex_digit_value(digits.data[i]), &number))
            return FAIL(error, "the number is too large");
    bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lL");
    if (!digits.size || strlen(suffix) != (size_t)is_unsigned + is_long)
        return FAIL(error, "the number is malformed");
    ElementType element = ELEMENT_U8;
    if (!is_long && !is_unsigned && number <= INT32_MAX)
        element = ELEMENT_I4;
    else if (!is_long && number <= UINT32_MAX)
        element = ELEMENT_U4;
    else if (!is_unsigned && number <= INT64_MAX)
        element = ELEMENT_I8;
    *value = value_scalar(element, number);
    return true;
}

static bool take_number(Span *text, Value *value, Error *error)
{
    int radix = span_at(*text, 0) == '0' ? tolower(span_at(*text, 1)) : 0;
    unsigned base = radix == 'x' ? 16 : radix == 'b' ? 2 : 10;
    *text = span_skip(*text, base == 10 ? 0 : 2);
    CLEANUP(buffer_deinit) Buffer digits = {0}, letters = {0};
    take_digits(text, base, &digits);
    bool is_real = base == 10 && take_real_part(text, &digits);
    for (; isalnum(span_at(*text, 0)); *text = span_skip(*text, 1))
        buffer_char(&letters, text->data[0]);
    const char *suffix = buffer_string(&letters);
    Decimal decimal;
    if (base == 10 && span_equal_in_any_case(span_of(suffix), SPAN("m"))) {
        if (!decimal_parse(buffer_span(&digits), &decimal))
            return FAIL(error, "the number is too large");
        *value = value_decimal(decimal);
    } else if (base == 10 && span_equal_in_any_case(span_of(suffix), SPAN("f"))) {
        *value = value_real(ELEMENT_R4, strtof(buffer_string(&digits), NULL));
    } else if (base == 10 &&
               (span_equal_in_any_case(span_of(suffix), SPAN("d")) || (is_real && !*suffix))) {
        *value = value_real(ELEMENT_R8, strtod(buffer_string(&digits), NULL));
    } else {
        return make_integer(is_real ? (Span){0} : buffer_span(&digits), base, suffix, value, error);
    }
    return true;
}

static void add_character(Buffer *units, uint32_t character)
{
    if (character > UINT16_MAX) {
        buffer_u16(units, 0xD800 | (character - 0x10000) >> 10);
        character = 0xDC00 | (character & 0x3FF);
    }
    buffer_u16(units, character);
}

static bool take_escape(Span *text, Buffer *units, Error *error)
{
    static const char letters[] = "0abefnrtv\\'\"", meanings[] = "\0\a\b\x1B\f\n\r\t\v\\'\"";
    uint8_t letter = span_at(*text, 0);
    *text = span_skip(*text, 1);
    if (letter && strchr(letters, letter)) {
        add_character(units, (uint8_t)meanings[strchr(letters, letter) - letters]);
        return true;
    }
    size_t most = letter == 'U' ? 8 : letter == 'u' || letter == 'x' ? 4 : 0, count = 0;
    uint32_t character = 0;
    for (; count < most && is_digit(span_at(*text, 0), 16); count++, *text = span_skip(*text, 1))
        character = character << 4 | (unsigned)hex_digit_value(text->data[0]);
    add_character(units, character);
    return (count && (count == most || letter == 'x') && character <= 0x10FFFF) ||
           FAIL(error, "an escape that starts with a backslash is malformed");
}

/* `closer` is what is missing if the text has ended. */
static bool take_character(Span *text, bool is_verbatim, char closer, Buffer *units, Error *error)
{
    uint32_t character;
    size_t size = text->size ? utf8_decode(*text, &character) : 0;
    if (!size)
        return text->size ? FAIL(error, "the text is not UTF-8")
                          : FAIL(error, "a closing %c is missing", closer);
    *text = span_skip(*text, size);
    if (character == '\\' && !is_verbatim)
        return take_escape(text, units, error);
    add_character(units, character);
    return true;
}

static bool take_quoted(Span *text, Buffer *units, Error *error)
{
    bool is_verbatim = span_take(text, SPAN("@"));
    Span quote = span_make(text->data, 1);
    *text = span_skip(*text, 1);
    while (!span_take(text, quote) || (is_verbatim && span_starts_with(*text, quote)))
        if (!take_character(text, is_verbatim, (char)quote.data[0], units, error))
            return false;
    return true;
}

bool literal_take_part(Span *text, bool is_verbatim, bool in_hole, Buffer *units, Error *error)
{
    for (;;) {
        uint8_t next = span_at(*text, 0);
        if (next == '{' || next == '}' || next == '"') {
            if (in_hole || span_at(*text, 1) != next || (next == '"' && !is_verbatim))
                return true;
            *text = span_skip(*text, 1);
        }
        if (!take_character(text, is_verbatim, in_hole ? '}' : '"', units, error))
            return false;
    }
}

bool literal_take(Session *session, Span *text, Value *value, Error *error)
{
    uint8_t first = span_at(*text, 0);
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (isdigit(first) || first == '.') {
        if (!take_number(text, value, error))
            return false;
    } else if (!take_quoted(text, &units, error)) {
        return false;
    } else if (first != '\'') {
        *value = value_string(session, buffer_span(&units));
    } else if (units.size == sizeof(uint16_t)) {
        *value = value_scalar(ELEMENT_CHAR, load_u16(units.data));
    } else {
        return FAIL(error, "single quotes hold one character; a string takes double ones");
    }
    value->is_constant = true;
    return true;
}
