#include "format/metadata/version.h"

Version version_of(Span text)
{
    Version version = 0;
    bool is_release = span_find(text, '-') == text.size;
    for (int part = 0; part < 3; part++) {
        uint16_t number = 0;
        for (; isdigit(span_at(text, 0)); text = span_skip(text, 1))
            number = (uint16_t)(number * 10 + span_at(text, 0) - '0');
        span_take(&text, SPAN("."));
        version = (version | number) << 16;
    }
    return version | is_release;
}
