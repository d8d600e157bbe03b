#include "debug/workers/codec.h"

void codec_u32(Codec *codec, uint32_t *number)
{
    if (codec->output)
        buffer_u32(codec->output, *number);
    else
        *number = cursor_u32(&codec->input);
}

void codec_u64(Codec *codec, uint64_t *number)
{
    if (codec->output)
        buffer_u64(codec->output, *number);
    else
        *number = cursor_u64(&codec->input);
}

uint32_t codec_bounded(Codec *codec, uint32_t number, uint32_t largest)
{
    codec_u32(codec, &number);
    if (number <= largest)
        return number;
    cursor_fail(&codec->input);
    return 0;
}

void codec_flag(Codec *codec, bool *flag)
{
    *flag = codec_bounded(codec, codec->output && *flag, true);
}

void codec_span(Codec *codec, Span *bytes)
{
    uint32_t size = codec->output ? (uint32_t)bytes->size : 0;
    codec_u32(codec, &size);
    if (codec->output)
        buffer_add(codec->output, *bytes);
    else
        *bytes = cursor_span(&codec->input, size);
}

/* A string is sent with its terminator, so an empty span stands for null. */
void codec_string(Codec *codec, const char **string)
{
    Span bytes = codec->output && *string ? span_make(*string, strlen(*string) + 1) : (Span){0};
    codec_span(codec, &bytes);
    if (bytes.size && span_at(bytes, bytes.size - 1))
        cursor_fail(&codec->input);
    *string = bytes.size && !codec->input.failed ? (const char *)bytes.data : NULL;
}

void codec_plain(Codec *codec, void *bytes, size_t size)
{
    if (codec->output) {
        buffer_add(codec->output, span_make(bytes, size));
        return;
    }
    Span read = cursor_span(&codec->input, size);
    if (read.data)
        memcpy(bytes, read.data, size);
}
