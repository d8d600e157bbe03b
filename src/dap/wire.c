#include "dap/wire.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "debug/breakpoints/location.h"

enum {
    LONGEST_HEADER = 1 << 12,
    LONGEST_MESSAGE = 1 << 26,
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
};

void wire_reader_deinit(WireReader *reader)
{
    stream_close(&reader->stream);
    buffer_deinit(&reader->bytes);
}

static void discard(WireReader *reader, size_t size)
{
    memmove(reader->bytes.data, reader->bytes.data + size, reader->bytes.size - size);
    reader->bytes.size -= size;
}

/* Returns the header's size, with the empty line after it, or zero at the end of the stream. Stray
 * bytes from the client count as part of the header, so the reader resynchronises. */
static size_t await_header(WireReader *reader)
{
    const Span end = SPAN("\r\n\r\n");
    size_t size;
    while ((size = span_search(buffer_span(&reader->bytes), end)) == reader->bytes.size) {
        if (size > LONGEST_HEADER)
            discard(reader, size - LONGEST_HEADER);
        if (!stream_read(reader->stream, &reader->bytes))
            return 0;
    }
    return size + end.size;
}

static bool find_length(Span header, uint32_t *length)
{
    const Span name = SPAN("Content-Length:");
    for (size_t start = header.size; start-- > 0;) {
        Span rest = span_skip(header, start);
        if (rest.size > name.size &&
            span_equal_in_any_case(span_make(rest.data, name.size), name)) {
            rest = span_skip(rest, name.size);
            return parse_number(span_trim(span_split(&rest, '\n')), 10, length);
        }
    }
    return false;
}

/* 1 for the escape of a leading surrogate, 2 for a trailing one, and 0 for anything else. */
static int surrogate_kind(Span text)
{
    uint32_t unit = 0;
    if (text.size < ESCAPE_SIZE || !span_starts_with(text, SPAN("\\u")) ||
        !parse_number(span_make(text.data + 2, 4), 16, &unit) || unit < 0xD800 || unit > 0xDFFF)
        return 0;
    return unit < 0xDC00 ? 1 : 2;
}

/* An editor's strings may hold lone surrogates, which Jansson refuses. */
static void replace_lone_surrogates(uint8_t *json, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        Span rest = span_make(json + i, size - i);
        int kind = surrogate_kind(rest);
        if (kind == 1 && surrogate_kind(span_skip(rest, ESCAPE_SIZE)) == 2)
            i += ESCAPE_SIZE;
        else if (kind)
            memcpy(json + i + 2, (const char[]){'F', 'F', 'F', 'D'}, 4);
        i += json[i] == '\\';
    }
}

WireOutcome wire_read(WireReader *reader, json_t **message, Error *error)
{
    size_t header_size = await_header(reader);
    if (!header_size)
        return WIRE_END;
    uint32_t length = 0;
    bool is_framed = find_length(span_make(reader->bytes.data, header_size), &length);
    discard(reader, header_size);
    if (!is_framed || length > LONGEST_MESSAGE) {
        error_format(error, "a message's header needs a Content-Length of at most %d",
                     LONGEST_MESSAGE);
        return WIRE_MALFORMED;
    }
    while (reader->bytes.size < length)
        if (!stream_read(reader->stream, &reader->bytes))
            return WIRE_END;
    replace_lone_surrogates(reader->bytes.data, length);
    json_error_t fault;
    *message = json_loadb((const char *)reader->bytes.data, length, JSON_ALLOW_NUL, &fault);
    discard(reader, length);
    if (json_is_object(*message))
        return WIRE_MESSAGE;
    error_format(error, "a message is not a JSON object%s%s", *message ? "" : ": ",
                 *message ? "" : fault.text);
    json_decref(*message);
    return WIRE_MALFORMED;
}

void wire_write(Stream stream, json_t *message)
{
    CLEANUP(memory_release) char *json = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    CLEANUP(buffer_deinit) Buffer frame = {0};
    buffer_format(&frame, "Content-Length: %zu\r\n\r\n", json ? strlen(json) : 0);
    buffer_text(&frame, json ? json : "");
    stream_offer(stream, buffer_span(&frame));
}
