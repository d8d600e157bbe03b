#include "os/code_page.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#include "base/unicode.h"

enum {
    MOST_CONVERTED_AT_ONCE = 1 << 16,
    MOST_UTF8_PER_BYTE = 4,
    ROOM_FOR_HELD_CHARACTERS = 16, /* A converter holds a letter back until it sees no accent. */
};

/* The code pages whose names in .NET mean nothing to iconv, or something else. */
static const struct {
    const char *in_dotnet, *in_iconv;
} code_page_names[] = {
    {"shift_jis", "CP932"},
    {"gb2312", "GBK"},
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
};

static const char *name_in_iconv(const char *code_page)
{
    for (size_t i = 0; i < COUNT_OF(code_page_names); i++)
        if (strcasecmp(code_page, code_page_names[i].in_dotnet) == 0)
            return code_page_names[i].in_iconv;
    return code_page;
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

/* Some versions of musl have only the standard that CP932 extends. */
static iconv_t open_converter(const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    bool is_missing = (intptr_t)converter == -1;
    return is_missing && strcmp(name, "CP932") == 0 ? iconv_open("UTF-8", "SJIS") : converter;
}

bool code_page_decode(const char *code_page, Span bytes, Buffer *utf8, Error *error)
{
    const char *name = name_in_iconv(code_page);
    iconv_t converter = open_converter(name);
    if ((intptr_t)converter == -1)
        return FAIL(error, "it is in %s, which this system cannot convert", name);
    while (bytes.size) {
        if (convert_some(converter, &bytes, utf8))
            continue;
        utf8_encode(utf8, REPLACEMENT_CHARACTER);
        bytes = span_skip(bytes, 1);
    }
    iconv_close(converter);
    return true;
}
