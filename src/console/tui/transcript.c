#include "console/tui/transcript.h"

#include "base/unicode.h"
#include "console/output.h"

enum {
    KEPT_LINES = 10000,
    LONGEST_CAPTURED_LINE = 4096,
    LONGEST_CHARACTER = 4,
};

void transcript_deinit(Transcript *transcript)
{
    VECTOR_EACH (line, &transcript->lines)
        buffer_deinit(line);
    vector_deinit(&transcript->lines);
    buffer_deinit(&transcript->unended);
}

static void keep(Transcript *transcript, Buffer line)
{
    VECTOR_PUSH(&transcript->lines, line);
    if (transcript->lines.count < (size_t)2 * KEPT_LINES)
        return;
    Buffer *lines = transcript->lines.items;
    for (size_t i = 0; i < KEPT_LINES; i++) {
        buffer_deinit(&lines[i]);
        lines[i] = lines[i + KEPT_LINES];
    }
    transcript->lines.count = KEPT_LINES;
}

static void append_unended(const Transcript *transcript, Buffer *line)
{
    Span bytes = buffer_span(&transcript->unended);
    bytes.size -= span_ends_with(bytes, SPAN("\r"));
    line_add(line, STYLE_PLAIN, bytes);
}

static void end_captured_line(Transcript *transcript)
{
    Buffer line = {0};
    append_unended(transcript, &line);
    keep(transcript, line);
    transcript->unended.size = 0;
}

void transcript_add_line(Transcript *transcript, Span line)
{
    if (transcript->unended.size)
        end_captured_line(transcript);
    Buffer copy = {0};
    buffer_add(&copy, line);
    keep(transcript, copy);
}

/* An endless line is broken, between characters if it has any. */
void transcript_add_captured(Transcript *transcript, Span bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = bytes.data[i];
        size_t limit = LONGEST_CAPTURED_LINE + (utf8_continues(byte) ? LONGEST_CHARACTER : 0);
        if (byte == '\n' || transcript->unended.size >= limit)
            end_captured_line(transcript);
        if (byte != '\n')
            buffer_char(&transcript->unended, byte);
    }
}

bool transcript_line(const Transcript *transcript, size_t age, Buffer *line)
{
    size_t count = transcript->lines.count + (transcript->unended.size > 0);
    if (age >= count)
        return false;
    size_t index = count - 1 - age;
    if (index < transcript->lines.count)
        buffer_add(line, buffer_span(&transcript->lines.items[index]));
    else
        append_unended(transcript, line);
    return true;
}
