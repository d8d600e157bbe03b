/* The fields of a message between ilk and a worker. A Codec either writes or reads, so one function
 * describes a record for both directions.
 *
 * What is read borrows the message's bytes. A worker may run as another user, so a reader checks
 * `input.failed` once, before it acts on a record. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

typedef struct Codec {
    Buffer *output; /* Null while reading. */
    Cursor input;
} Codec;

static inline Codec codec_writing(Buffer *output)
{
    return (Codec){.output = output};
}

static inline Codec codec_reading(Span input)
{
    return (Codec){.input = cursor_over(input)};
}

void codec_u32(Codec *codec, uint32_t *number);
void codec_u64(Codec *codec, uint64_t *number);
void codec_flag(Codec *codec, bool *flag);
void codec_span(Codec *codec, Span *bytes);

/* The string may be null. */
void codec_string(Codec *codec, const char **string);

/* For bytes where every value is valid, such as a GUID. */
void codec_plain(Codec *codec, void *bytes, size_t size);

/* Gives the number that was written or read. Reading fails unless that is at most `largest`. */
uint32_t codec_bounded(Codec *codec, uint32_t number, uint32_t largest);

#define CODEC_ENUM(codec, place, largest) (*(place) = codec_bounded(codec, *(place), largest))
