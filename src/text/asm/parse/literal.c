/* Names, strings, numbers, bytes and flags. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "format/pdb/known_guids.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "text/asm/parse/grammar.h"

/* The keywords of method implementation flags are legal as names, and so is the recent
 * `extended`. */
bool at_name(const Parser *parser)
{
    switch (now(parser)) {
    case SYMBOL_NAME:
    case SYMBOL_QUOTED_NAME:
    case KW_AGGRESSIVEINLINING:
    case KW_AGGRESSIVEOPTIMIZATION:
    case KW_ASYNC:
    case KW_CIL:
    case KW_EXTENDED:
    case KW_FORWARDREF:
    case KW_INTERNALCALL:
    case KW_MANAGED:
    case KW_NOINLINING:
    case KW_NOOPTIMIZATION:
    case KW_OPTIL:
    case KW_PRESERVESIG:
    case KW_RUNTIME:
    case KW_SYNCHRONIZED:
    case KW_UNMANAGED:
        return true;
    case KW_NATIVE: {
        Symbol next = peek(parser);
        return next != KW_INT && next != KW_UINT && next != KW_UNSIGNED;
    }
    default:
        return false;
    }
}

static Span take_unquoted(Parser *parser)
{
    Span text = span_make(here(parser) + 1, parser->lexer.now.text.size - 2);
    if (span_find(text, '\\') < text.size) {
        size_t start = parser->scratch.size;
        lexeme_unquote(&parser->lexer.now, &parser->scratch);
        text = keep_scratch(parser, start);
    }
    advance(parser);
    return text;
}

static void expected_name(Parser *parser)
{
    bool reserved = now(parser) > KEYWORD_BEFORE_FIRST && *here(parser) != '.';
    expected(parser, reserved ? "a name (one that is also a keyword needs 'quotes')" : "a name");
}

static Span parse_name_part(Parser *parser)
{
    TextPlace place = here(parser);
    Span name = parser->lexer.now.text;
    if (!at_name(parser)) {
        expected_name(parser);
        return (Span){0};
    }
    if (now(parser) != SYMBOL_QUOTED_NAME) {
        advance(parser);
        return name;
    }
    if (!utf8_valid(name))
        COMPLAIN(parser, place, "this name" NOT_UTF8);
    name = take_unquoted(parser);
    if (span_find(name, 0) < name.size)
        COMPLAIN(parser, place, "a name cannot hold a zero byte");
    return name;
}

Span parse_name(Parser *parser)
{
    Span first = parse_name_part(parser);
    if (now(parser) != '.')
        return first;
    size_t start = parser->scratch.size;
    buffer_add(&parser->scratch, first);
    while (accept(parser, '.')) {
        Span part = parse_name_part(parser);
        buffer_char(&parser->scratch, '.');
        buffer_add(&parser->scratch, part);
    }
    return keep_scratch(parser, start);
}

void check_identifier(Parser *parser, const Lexeme *name)
{
    if (name->symbol == SYMBOL_NAME && span_find(name->text, '.') < name->text.size)
        COMPLAIN(parser, name->text.data, "a name with a dot needs 'quotes' here");
}

Span parse_identifier(Parser *parser)
{
    check_identifier(parser, &parser->lexer.now);
    return parse_name_part(parser);
}

Span parse_method_name(Parser *parser)
{
    Span text = parser->lexer.now.text;
    return accept(parser, KW_DOT_CTOR) || accept(parser, KW_DOT_CCTOR) ? text : parse_name(parser);
}

Span parse_string(Parser *parser)
{
    size_t start = parser->scratch.size;
    do {
        if (now(parser) != SYMBOL_STRING) {
            expected(parser, "a string in double quotes");
            break;
        }
        lexeme_unquote(&parser->lexer.now, &parser->scratch);
        advance(parser);
    } while (accept(parser, '+'));
    return keep_scratch(parser, start);
}

Span parse_quoted(Parser *parser)
{
    if (now(parser) == SYMBOL_STRING || now(parser) == SYMBOL_QUOTED_NAME)
        return take_unquoted(parser);
    expected(parser, "text in quotes");
    return (Span){0};
}

void add_utf16(Parser *parser)
{
    TextPlace place = here(parser);
    if (accept(parser, KW_BYTEARRAY))
        add_bytes(parser, '(', ')');
    else if (!utf8_to_utf16(&parser->scratch, parse_string(parser)))
        COMPLAIN(parser, place, "this string" NOT_UTF8);
}

int64_t parse_integer(Parser *parser, int64_t least, int64_t most)
{
    if (now(parser) != SYMBOL_INTEGER) {
        expected(parser, "a whole number");
        return MAXIMUM(least, 0);
    }
    int64_t value = (int64_t)parser->lexer.now.number;
    if (value < least || value > most || parser->lexer.now.overflowed) {
        COMPLAIN(parser, here(parser), "expected a number from %" PRId64 " to %" PRId64, least,
                 most);
        value = MAXIMUM(least, 0);
    }
    advance(parser);
    return value;
}

uint32_t parse_unsigned(Parser *parser, uint32_t most)
{
    return (uint32_t)parse_integer(parser, 0, most);
}

/* ilasm truncates a number that is too large, but a number of over 32 bits only to a 64-bit
 * type. */
static void truncate_if_allowed(Parser *parser, uint64_t mask)
{
    int64_t value = (int64_t)parser->lexer.now.number;
    bool is_wide = value > UINT32_MAX || value < -(int64_t)UINT32_MAX;
    if (!conventions_of(parser->program->options).truncates_numbers ||
        (is_wide && mask != UINT64_MAX))
        return;
    WARN(parser, here(parser), "this number is too large, and loses its high bits");
    parser->lexer.now.number &= mask;
    parser->lexer.now.overflowed = false;
}

/* A negative number may also be written as its 32 bits: `ldc.i4.s 0xFFFFFFFF`. */
uint64_t parse_bits(Parser *parser, unsigned size)
{
    Lexeme *number = &parser->lexer.now;
    uint64_t mask = UINT64_MAX >> 8 * (sizeof mask - size);
    int64_t least = -(int64_t)(mask / 2) - 1, most = (int64_t)MINIMUM(mask, INT64_MAX);
    if (now(parser) == SYMBOL_INTEGER) {
        if (size < sizeof(uint32_t) && number->number <= UINT32_MAX &&
            (int32_t)number->number >= least)
            number->number = (uint64_t)(int32_t)number->number;
        if (number->overflowed || (int64_t)number->number < least || (int64_t)number->number > most)
            truncate_if_allowed(parser, mask);
    }
    return (uint64_t)parse_integer(parser, least, most) & mask;
}

static uint64_t bits_of(double value, unsigned size)
{
    float single = (float)value;
    uint32_t narrow;
    uint64_t wide;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &value, sizeof wide);
    return size == sizeof narrow ? narrow : wide;
}

uint64_t convert_float(uint64_t bits, unsigned from, unsigned to)
{
    return from == to ? bits : bits_of(float_from_bits(bits, from), to);
}

static uint64_t parse_decimal_float(Parser *parser, unsigned size)
{
    size_t start = parser->scratch.size;
    buffer_add(&parser->scratch, parser->lexer.now.text);
    double value = strtod(buffer_string(&parser->scratch) + start, NULL);
    parser->scratch.size = start;
    if (isinf(size == sizeof(float) ? (float)value : value))
        WARN(parser, here(parser), "this number is too large, and becomes infinity");
    advance(parser);
    return bits_of(value, size);
}

uint64_t parse_float(Parser *parser, unsigned size, bool integer_is_bits)
{
    if (now(parser) == SYMBOL_FLOAT)
        return parse_decimal_float(parser, size);
    if (now(parser) == SYMBOL_INTEGER)
        return integer_is_bits ? parse_bits(parser, size)
                               : bits_of((double)(int64_t)parse_bits(parser, 8), size);
    if (now(parser) != KW_FLOAT32 && now(parser) != KW_FLOAT64) {
        expected(parser, "a number");
        return 0;
    }
    unsigned written_size = now(parser) == KW_FLOAT32 ? sizeof(float) : sizeof(double);
    advance(parser);
    expect(parser, '(');
    uint64_t bits = now(parser) == SYMBOL_FLOAT ? parse_decimal_float(parser, written_size)
                                                : parse_bits(parser, written_size);
    expect(parser, ')');
    return convert_float(bits, written_size, size);
}

void add_little_endian(Parser *parser, uint64_t value, unsigned size)
{
    buffer_u64(&parser->scratch, value);
    parser->scratch.size -= sizeof value - size;
}

void add_repeated(Parser *parser, uint64_t value, unsigned size, size_t count)
{
    size_t start = parser->scratch.size, total = size * count;
    if (count > 1 && atomic_fetch_add(parser->program->repeated, total) + total > LARGEST_DATA) {
        COMPLAIN(parser, parser->lexer.previous_end - 1,
                 "the text repeats values to more than %d MB in all", LARGEST_DATA >> 20);
        return;
    }
    buffer_fill(&parser->scratch, 0, total);
    for (size_t i = 0; value && i < total; i++)
        parser->scratch.data[start + i] = (uint8_t)(value >> 8 * (i % size));
}

void add_bytes(Parser *parser, Symbol opening, Symbol closing)
{
    if (now(parser) != opening) {
        expect(parser, opening);
        return;
    }
    lexer_read_bytes(&parser->lexer, &parser->scratch);
    if (!accept(parser, closing))
        expected(parser, closing == ')' ? "two hexadecimal digits or `)`"
                                        : "two hexadecimal digits or `}`");
}

Span parse_bytes(Parser *parser)
{
    size_t start = parser->scratch.size;
    add_bytes(parser, '(', ')');
    return keep_scratch(parser, start);
}

Guid parse_guid(Parser *parser)
{
    TextPlace place = here(parser);
    KnownGuid known = known_guid_named(parser->lexer.now.text);
    if (known != GUID_UNKNOWN) {
        advance(parser);
        return known_guid_value(known);
    }
    Guid guid = {0};
    if (now(parser) != SYMBOL_QUOTED_NAME && now(parser) != SYMBOL_STRING)
        expected(parser, "a GUID in quotes, or a word that stands for one");
    if (!guid_parse(parse_quoted(parser), &guid))
        COMPLAIN(parser, place, "expected a GUID, like '01234567-89ab-cdef-0123-456789abcdef'");
    return guid;
}

uint64_t parse_number_of_type(Parser *parser, ElementType type)
{
    if (type == ELEMENT_BOOLEAN && now(parser) != SYMBOL_INTEGER) {
        bool value = accept(parser, KW_TRUE);
        if (!value && !accept(parser, KW_FALSE))
            expected(parser, "`true` or `false`");
        return value;
    }
    return type == ELEMENT_R4 || type == ELEMENT_R8 ? parse_float(parser, element_size(type), true)
                                                    : parse_bits(parser, element_size(type));
}

Constant parse_constant(Parser *parser)
{
    size_t start = parser->scratch.size;
    uint32_t type = ELEMENT_STRING;
    if (accept(parser, KW_NULLREF)) {
        type = ELEMENT_CLASS;
        buffer_u32(&parser->scratch, 0);
    } else if (now(parser) == SYMBOL_STRING || now(parser) == KW_BYTEARRAY) {
        add_utf16(parser);
    } else if (accept_phrase(parser, PHRASES_ELEMENT, &type) && element_size(type)) {
        expect(parser, '(');
        add_little_endian(parser, parse_number_of_type(parser, type), element_size(type));
        expect(parser, ')');
    } else {
        expected(parser, "a constant, such as `int32(1)`, `\"text\"` or `nullref`");
    }
    return (Constant){type, keep_scratch(parser, start)};
}

static bool accept_words(Parser *parser, const Keyword *words, bool with_colons)
{
    if (!words[1])
        return accept(parser, words[0]);
    Lexer start = parser->lexer;
    for (const Keyword *word = words; *word; word++) {
        if ((word > words && with_colons && !accept(parser, ':')) || !accept(parser, *word)) {
            parser->lexer = start;
            return false;
        }
    }
    return true;
}

bool accept_phrase(Parser *parser, PhraseSet set, uint32_t *value)
{
    Symbol first = now(parser);
    if (first <= KEYWORD_BEFORE_FIRST || first >= KEYWORD_COUNT)
        return false;
    for (const Phrase *phrase = phrases_from(set, first); phrase->words[0]; phrase++) {
        if (phrase->words[0] == first &&
            accept_words(parser, phrase->words, set == PHRASES_PINVOKE)) {
            *value = (*value & ~phrase->mask) | phrase->value;
            return true;
        }
    }
    return false;
}

static bool is_class_named_extended(const Parser *parser)
{
    Symbol next = now(parser) == KW_EXTENDED ? peek(parser) : SYMBOL_END;
    return next == '{' || next == '<' || next == KW_EXTENDS || next == KW_IMPLEMENTS;
}

void accept_flags(Parser *parser, PhraseSet set, uint32_t *flags)
{
    for (;;) {
        if (accept(parser, set == PHRASES_CONVENTION ? KW_CALLCONV : KW_FLAGS)) {
            expect(parser, '(');
            uint32_t written = (uint32_t)parse_bits(parser, 4);
            *flags =
                set == PHRASES_CONVENTION || set == PHRASES_GENERIC ? *flags | written : written;
            expect(parser, ')');
        } else if (is_class_named_extended(parser) || !accept_phrase(parser, set, flags)) {
            return;
        }
    }
}
