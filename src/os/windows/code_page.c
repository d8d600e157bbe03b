#include "os/code_page.h"

#include "base/unicode.h"
#include "os/windows/win32.h"

/* The code pages whose names in .NET do not end in their numbers. */
static const struct {
    const char *name;
    UINT number;
} code_pages[] = {
    {"shift_jis", 932},  {"gb2312", 936},      {"ks_c_5601-1987", 949},
    {"big5", 950},       {"macintosh", 10000}, {"x-mac-cyrillic", 10007},
    {"x-mac-ce", 10029}, {"us-ascii", 20127},  {"koi8-r", 20866},
    {"euc-jp", 20932},   {"koi8-u", 21866},    {"iso-8859-8-i", 38598},
    {"euc-kr", 51949},   {"gb18030", 54936},
};

enum {
    BEFORE_ISO_8859 = 28590
};

static UINT number_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(code_pages); i++)
        if (span_equal_in_any_case(span_of(name), span_of(code_pages[i].name)))
            return code_pages[i].number;
    Span rest = span_of(name);
    if (span_take(&rest, SPAN("iso-8859-")))
        return BEFORE_ISO_8859 + (UINT)strtoul((const char *)rest.data, NULL, 10);
    return (UINT)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

bool code_page_decode(const char *code_page, Span bytes, Buffer *utf8, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (strcmp(code_page, "utf-16") == 0) {
        utf16_to_utf8(utf8, bytes);
        return true;
    }
    UINT number = number_of(code_page);
    if (!number || !IsValidCodePage(number))
        return FAIL(error, "it is in %s, which this system cannot convert", code_page);
    wchar_t *units = ARENA_NEW(&arena, wchar_t, bytes.size);
    int count = MultiByteToWideChar(number, 0, (const char *)bytes.data, (int)bytes.size, units,
                                    (int)bytes.size);
    utf16_to_utf8(utf8, span_make(units, (size_t)count * sizeof *units));
    return true;
}
