#include "base/guid.h"

#include "base/unicode.h"

enum {
    DASH = -1,
    SPELLING_SIZE = 36
};

/* For each pair of digits in the text form, the index of its byte. */
static const int spelling[] = {3,    2, 1, 0,    DASH, 5,  4,  DASH, 7,  6,
                               DASH, 8, 9, DASH, 10,   11, 12, 13,   14, 15};

Guid guid_from_bytes(Span bytes)
{
    Guid guid = {0};
    if (bytes.size >= sizeof guid.bytes)
        memcpy(guid.bytes, bytes.data, sizeof guid.bytes);
    return guid;
}

Guid guid_from_hash(Span hash)
{
    Guid guid = guid_from_bytes(hash);
    guid.bytes[7] = (guid.bytes[7] & 0x0F) | 0x40;
    guid.bytes[8] = (guid.bytes[8] & 0x3F) | 0x80;
    return guid;
}

void guid_print(Buffer *text, Guid guid)
{
    for (size_t i = 0; i < COUNT_OF(spelling); i++) {
        if (spelling[i] == DASH)
            buffer_char(text, '-');
        else
            buffer_hex(text, guid.bytes[spelling[i]], 2);
    }
}

bool guid_parse(Span text, Guid *guid)
{
    if (text.size > 2 && text.data[0] == '{' && text.data[text.size - 1] == '}')
        text = span_make(text.data + 1, text.size - 2);
    if (text.size != SPELLING_SIZE)
        return false;
    const uint8_t *next = text.data;
    for (size_t i = 0; i < COUNT_OF(spelling); i++) {
        if (spelling[i] == DASH) {
            if (*next++ != '-')
                return false;
            continue;
        }
        int high = hex_digit_value(*next++), low = hex_digit_value(*next++);
        if (high < 0 || low < 0)
            return false;
        guid->bytes[spelling[i]] = (uint8_t)(high << 4 | low);
    }
    return true;
}
