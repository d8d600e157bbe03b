#include "base/base64.h"

#include <mbedtls/base64.h>

void base64_encode(Buffer *text, Span bytes)
{
    size_t room = (bytes.size + 2) / 3 * 4 + 1, size = 0;
    mbedtls_base64_encode(buffer_room(text, room), room, &size, bytes.data, bytes.size);
    text->size += size;
}

bool base64_decode(Buffer *bytes, Span text)
{
    size_t size = 0;
    if (mbedtls_base64_decode(buffer_room(bytes, text.size), text.size, &size, text.data,
                              text.size) != 0)
        return false;
    bytes->size += size;
    return true;
}
