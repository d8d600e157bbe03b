/* GUIDs, held in the byte order that metadata uses. */
#pragma once

#include "base/buffer.h"

typedef struct Guid {
    uint8_t bytes[16];
} Guid;

#define GUID_BYTE(value, index) ((uint8_t)((uint64_t)(value) >> 8 * (index)))

/* An initialiser from the five hexadecimal groups of a GUID's text form. */
#define GUID_INIT(a, b, c, d, e)                                                                 \
    {                                                                                            \
        {                                                                                        \
            GUID_BYTE(a, 0), GUID_BYTE(a, 1), GUID_BYTE(a, 2), GUID_BYTE(a, 3), GUID_BYTE(b, 0), \
                GUID_BYTE(b, 1), GUID_BYTE(c, 0), GUID_BYTE(c, 1), GUID_BYTE(d, 1),              \
                GUID_BYTE(d, 0), GUID_BYTE(e, 5), GUID_BYTE(e, 4), GUID_BYTE(e, 3),              \
                GUID_BYTE(e, 2), GUID_BYTE(e, 1), GUID_BYTE(e, 0)                                \
        }                                                                                        \
    }

static inline bool guid_equal(Guid a, Guid b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline bool guid_is_null(Guid guid)
{
    return guid_equal(guid, (Guid){0});
}

/* The null GUID unless there are at least 16 bytes. */
Guid guid_from_bytes(Span bytes);

/* A version 4 GUID from at least 16 bytes of a hash, as deterministic compilers make them. */
Guid guid_from_hash(Span hash);

/* The 8-4-4-4-12 text form, in lower case and without braces. guid_parse also accepts braces. */
void guid_print(Buffer *text, Guid guid);
MUST_CHECK bool guid_parse(Span text, Guid *guid);

/* The time stamp that such compilers make from the same hash. Its top bit is set. */
static inline uint32_t stamp_from_hash(Span hash)
{
    return load_u32(hash.data + MINIMUM(sizeof(Guid), hash.size - sizeof(uint32_t))) | 0x80000000U;
}
