#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#include "base/unicode.h"

enum {
    BYTES_CHECKED_FOR_TEXT = 256,
    MOST_CONVERTED_AT_ONCE = 1 << 16,
    MOST_UTF8_PER_BYTE = 4,
    ROOM_FOR_HELD_CHARACTERS = 16, /* A converter holds a letter back until it sees no accent. */
};

typedef struct Encoding {
    const char *name; /* For iconv. Null if the bytes need no converting. */
    size_t unit_size;
    size_t mark_size;
    const char *mark;
} Encoding;

/* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
static const Encoding marked_encodings[] = {
    {NULL, 1, 3, BYTE_ORDER_MARK},      {"UTF-32LE", 4, 4, "\xFF\xFE\0\0"},
    {"UTF-32BE", 4, 4, "\0\0\xFE\xFF"}, {"UTF-16LE", 2, 2, "\xFF\xFE"},
    {"UTF-16BE", 2, 2, "\xFE\xFF"},
};

/* The code pages whose names in .NET mean nothing to iconv, or something else. */
static const struct {
    const char *in_dotnet, *in_iconv;
} code_page_names[] = {
    {"shift_jis", "CP932"},
    {"gb2312", "CP936"},
    {"ks_c_5601-1987", "CP949"},
    {"big5", "CP950"},
    {"ibm737", "CP737"},
    {"ibm00858", "CP858"},
    {"dos-862", "CP862"},
    {"iso-8859-8-i", "ISO-8859-8"},
    {"x-mac-ce", "MAC-CENTRALEUROPE"},
    {"x-mac-cyrillic", "MAC-CYRILLIC"},
    {"utf-16", "UTF-16LE"},
    {"utf-32", "UTF-32LE"},
    {"utf-8", NULL},
};

static Encoding encoding_of(Span bytes, const char *code_page)
{
    for (size_t i = 0; i < COUNT_OF(marked_encodings); i++)
        if (span_starts_with(bytes,
                             span_make(marked_encodings[i].mark, marked_encodings[i].mark_size)))
            return marked_encodings[i];
    for (size_t i = 0; code_page && i < COUNT_OF(code_page_names); i++)
        if (strcasecmp(code_page, code_page_names[i].in_dotnet) == 0)
            return (Encoding){code_page_names[i].in_iconv, .unit_size = 1};
    return (Encoding){code_page, .unit_size = 1};
}

/* Converts a part of `bytes`, and takes that off. False if it stopped at invalid bytes. */
static bool convert_some(iconv_t converter, Span *bytes, Buffer *utf8)
{
    size_t room = MINIMUM(bytes->size, MOST_CONVERTED_AT_ONCE) * MOST_UTF8_PER_BYTE +
                  ROOM_FOR_HELD_CHARACTERS;
    char *from = (char *)bytes->data, *to = (char *)buffer_extend(utf8, room);
    size_t left = bytes->size;
    bool is_valid = iconv(converter, &from, &left, &to, &room) != (size_t)-1 || errno == E2BIG;
    if (!left || !is_valid)
        iconv(converter, NULL, NULL, &to, &room);
    utf8->size -= room;
    *bytes = span_skip(*bytes, bytes->size - left);
    return is_valid;
}

static bool convert(Span bytes, Encoding encoding, bool is_strict, Buffer *utf8, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)converter == -1)
        return FAIL(error, "it is in %s, which this system cannot convert", encoding.name);
    size_t size = encoding.mark_size + bytes.size;
    while (bytes.size) {
        if (convert_some(converter, &bytes, utf8))
            continue;
        if (is_strict)
            break;
        utf8_encode(utf8, REPLACEMENT_CHARACTER);
        bytes = span_skip(bytes, encoding.unit_size);
    }
    iconv_close(converter);
    return !bytes.size || FAIL(error, "it starts as %s, but is damaged at byte %zu", encoding.name,
                               size - bytes.size);
}

static bool decode(Span bytes, Encoding encoding, bool is_strict, Buffer *storage, Span *text,
                   Error *error)
{
    *text = span_skip(bytes, encoding.mark_size);
    if (!encoding.name)
        return true;
    storage->size = 0;
    bool is_converted = convert(*text, encoding, is_strict, storage, error);
    *text = buffer_span(storage);
    return is_converted;
}

bool text_decode(Span bytes, const char *code_page, Buffer *storage, Span *text, Error *error)
{
    return decode(bytes, encoding_of(bytes, code_page), false, storage, text, error);
}

bool text_decode_strictly(Span bytes, Buffer *storage, Span *text, Error *error)
{
    return decode(bytes, encoding_of(bytes, NULL), true, storage, text, error);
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

/* With its quotes; zero if none opens the text. One that is never closed takes the rest. */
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
