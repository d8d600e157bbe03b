#include "base/unicode.h"

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    FIRST_SUPPLEMENTARY = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
};

static bool is_surrogate(uint32_t character)
{
    return (character & ~0x7FFU) == HIGH_SURROGATE;
}

static size_t utf8_size(uint32_t character)
{
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < FIRST_SUPPLEMENTARY ? 3 : 4;
}

size_t utf8_decode(Span text, uint32_t *character)
{
    uint8_t first = text.data[0];
    *character = first;
    if (first < 0x80)
        return 1;
    size_t size = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (first < 0xC0 || first >= 0xF8 || size > text.size)
        return 0;
    uint32_t value = first & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!utf8_continues(text.data[i]))
            return 0;
        value = value << 6 | (text.data[i] & 0x3F);
    }
    *character = value;
    return utf8_size(value) == size && value <= LAST_CHARACTER && !is_surrogate(value) ? size : 0;
}

void utf8_encode(Buffer *text, uint32_t character)
{
    size_t size = utf8_size(character);
    uint8_t *bytes = buffer_extend(text, size);
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        bytes[i] = 0x80 | (character & 0x3F);
    bytes[0] = (uint8_t)(size == 1 ? character : character | 0xFF00U >> size);
}

bool utf8_valid(Span text)
{
    uint64_t all = 0;
    size_t checked = 0;
    for (; text.size - checked >= sizeof all; checked += sizeof all)
        all |= load_u64(text.data + checked);
    for (; checked < text.size; checked++)
        all |= text.data[checked];
    if (!(all & 0x8080808080808080U))
        return true;

    uint32_t character;
    for (size_t size; text.size; text = span_skip(text, size))
        if (!(size = utf8_decode(text, &character)))
            return false;
    return true;
}

bool utf8_to_utf16(Buffer *units, Span text)
{
    uint32_t character;
    for (size_t size; text.size; text = span_skip(text, size)) {
        if (!(size = utf8_decode(text, &character)))
            return false;
        if (character >= FIRST_SUPPLEMENTARY) {
            buffer_u16(units, HIGH_SURROGATE | (character - FIRST_SUPPLEMENTARY) >> 10);
            character = LOW_SURROGATE | (character & 0x3FF);
        }
        buffer_u16(units, character);
    }
    return true;
}

bool utf16_to_utf8(Buffer *text, Span little_endian_units)
{
    bool exact = true;
    for (Span rest = little_endian_units; rest.size; rest = span_skip(rest, 2)) {
        uint32_t character = rest.size >= 2 ? load_u16(rest.data) : LOW_SURROGATE;
        uint32_t next = rest.size >= 4 ? load_u16(rest.data + 2) : 0;
        if ((character & ~0x3FFU) == HIGH_SURROGATE && (next & ~0x3FFU) == LOW_SURROGATE) {
            character = FIRST_SUPPLEMENTARY + ((character & 0x3FF) << 10 | (next & 0x3FF));
            rest = span_skip(rest, 2);
        } else if (is_surrogate(character)) {
            character = REPLACEMENT_CHARACTER;
            exact = false;
        }
        utf8_encode(text, character);
    }
    return exact;
}
