#include "base/text.h"

#include "base/unicode.h"

enum {
    BYTES_CHECKED_FOR_TEXT = 256,
    FIRST_LEAD_SURROGATE = 0xD800,
    FIRST_TRAIL_SURROGATE = 0xDC00,
    SURROGATES_OF_EACH_KIND = 0x400,
    FIRST_PAIRED_CHARACTER = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
};

typedef struct Encoding {
    const char *name;
    size_t unit_size;
    bool is_big_endian;
    size_t mark_size;
    const char *mark;
} Encoding;

/* The first matching row applies, so UTF-32LE precedes UTF-16LE, whose mark is a prefix of its
 * own. */
static const Encoding encodings[] = {
    {"UTF-32LE", 4, false, 4, "\xFF\xFE\0\0"}, {"UTF-32BE", 4, true, 4, "\0\0\xFE\xFF"},
    {"UTF-16LE", 2, false, 2, "\xFF\xFE"},     {"UTF-16BE", 2, true, 2, "\xFE\xFF"},
    {"UTF-8", 1, false, 3, BYTE_ORDER_MARK},   {"UTF-8", 1, false, 0, ""},
};

static const Encoding *encoding_of(Span bytes)
{
    const Encoding *encoding = encodings;
    while (!span_starts_with(bytes, span_make(encoding->mark, encoding->mark_size)))
        encoding++;
    return encoding;
}

bool text_has_byte_order_mark(Span bytes)
{
    return encoding_of(bytes)->mark_size;
}

/* The first code unit; or UINT32_MAX, which is no character, if the unit is truncated. */
static uint32_t first_unit(Span bytes, const Encoding *encoding)
{
    size_t size = encoding->unit_size;
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | span_at(bytes, encoding->is_big_endian ? i : size - 1 - i);
    return bytes.size < size ? UINT32_MAX : unit;
}

/* Decodes the first character of UTF-16 or UTF-32. Returns its size, or 0 if it is malformed. */
static size_t decode_character(Span bytes, const Encoding *encoding, uint32_t *character)
{
    size_t size = encoding->unit_size;
    *character = first_unit(bytes, encoding);
    uint32_t lead = *character - FIRST_LEAD_SURROGATE;
    if (lead >= 2 * SURROGATES_OF_EACH_KIND)
        return *character <= LAST_CHARACTER ? size : 0;
    uint32_t trail = first_unit(span_skip(bytes, size), encoding) - FIRST_TRAIL_SURROGATE;
    *character = FIRST_PAIRED_CHARACTER + lead * SURROGATES_OF_EACH_KIND + trail;
    bool is_pair = size == 2 && lead < SURROGATES_OF_EACH_KIND && trail < SURROGATES_OF_EACH_KIND;
    return is_pair ? 2 * size : 0;
}

/* Returns false if the text is malformed, with the offset of the first error in `damage`. */
static bool decode(Span bytes, Buffer *storage, Span *text, size_t *damage)
{
    const Encoding *encoding = encoding_of(bytes);
    *text = span_skip(bytes, encoding->mark_size);
    if (encoding->unit_size == 1)
        return true;
    storage->size = 0;
    *damage = SIZE_MAX;
    for (Span rest = *text; rest.size;) {
        uint32_t character;
        size_t size = decode_character(rest, encoding, &character);
        if (!size)
            *damage = MINIMUM(*damage, bytes.size - rest.size);
        utf8_encode(storage, size ? character : REPLACEMENT_CHARACTER);
        rest = span_skip(rest, size ? size : encoding->unit_size);
    }
    *text = buffer_span(storage);
    return *damage == SIZE_MAX;
}

Span text_decode(Span bytes, Buffer *storage)
{
    Span text;
    size_t damage;
    decode(bytes, storage, &text, &damage);
    return text;
}

bool text_decode_strictly(Span bytes, Buffer *storage, Span *text, Error *error)
{
    size_t damage;
    return decode(bytes, storage, text, &damage) ||
           FAIL(error, "it starts as %s, but is damaged at byte %zu", encoding_of(bytes)->name,
                damage);
}

bool text_check_not_binary(Span text, Error *error)
{
    Span head = span_make(text.data, MINIMUM(text.size, BYTES_CHECKED_FOR_TEXT));
    return span_find(head, 0) == head.size ||
           FAIL(error, "it is binary, or UTF-16 without a byte order mark");
}

size_t text_ending_size(Span text, LineEndings endings)
{
    uint8_t first = span_at(text, 0);
    if (first == '\r')
        return span_at(text, 1) == '\n' ? 2 : endings != ENDINGS_FSHARP;
    if (first < 0x80 || endings != ENDINGS_ROSLYN)
        return first == '\n';
    uint32_t character;
    size_t size = utf8_decode(text, &character);
    return character == 0x85 || character == 0x2028 || character == 0x2029 ? size : 0;
}

Span text_take_line(Span *text, LineEndings endings)
{
    Span line = {text->data, 0};
    size_t ending = 0;
    while (line.size < text->size &&
           !(ending = text_ending_size(span_skip(*text, line.size), endings)))
        line.size++;
    *text = span_skip(*text, line.size + ending);
    return line;
}

/* Unicode's space separators, and its two spaces of no width. */
size_t text_pasted_space_size(Span text)
{
    uint32_t character = 0;
    size_t size = text.size ? utf8_decode(text, &character) : 0;
    bool is_space = character == 0xA0 || character == 0x1680 ||
                    (character >= 0x2000 && character <= 0x200B) || character == 0x202F ||
                    character == 0x205F || character == 0x3000 || character == 0xFEFF;
    return is_space ? size : 0;
}

Span text_trim(Span text)
{
    Span trimmed = {0};
    for (size_t space; text.size; text = span_skip(text, MAXIMUM(space, 1))) {
        space = isspace(text.data[0]) ? 1 : text_pasted_space_size(text);
        if (space)
            continue;
        trimmed.data = trimmed.data ? trimmed.data : text.data;
        trimmed.size = (size_t)(text.data - trimmed.data) + 1;
    }
    return trimmed;
}

/* The size of the quoted string that starts the text, with its quotes; or zero. An unterminated
 * string takes the rest of the text. */
static size_t quotation_size(Span text)
{
    uint8_t quote = span_at(text, 0);
    if (quote != '"' && quote != '\'')
        return 0;
    for (size_t i = 1; i < text.size; i += text.data[i] == '\\' ? 2 : 1)
        if (text.data[i] == quote)
            return i + 1;
    return text.size;
}

void text_add_with_plain_spaces(Buffer *plain, Span line)
{
    while (line.size) {
        size_t space = text_pasted_space_size(line), quoted = quotation_size(line);
        size_t size = MAXIMUM(space + quoted, 1);
        buffer_add(plain, space ? SPAN(" ") : span_make(line.data, size));
        line = span_skip(line, size);
    }
}

bool parse_number(Span text, unsigned base, uint32_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = hex_digit_value(span_at(text, i));
        if (digit < 0 || (unsigned)digit >= base)
            return false;
        value = value * base + (unsigned)digit;
        if (value > UINT32_MAX)
            return false;
    }
    *number = (uint32_t)value;
    return text.size > 0;
}
