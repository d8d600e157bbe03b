#include "base/error.h"

#include <stdio.h>

#include "base/buffer.h"
#include "base/unicode.h"

enum {
    SHORTEST_CUT_WORD = 64
};

/* Appends at most `most` bytes of the text: all of it, or else its start and its end. */
static void add_within(Buffer *result, Span text, size_t most)
{
    const Span gap = SPAN("...");
    if (text.size > most) {
        size_t head = most / 3, tail = text.size - (most - head - gap.size);
        while (head > 0 && utf8_continues(span_at(text, head)))
            head--;
        while (utf8_continues(span_at(text, tail)))
            tail++;
        buffer_add(result, span_make(text.data, head));
        buffer_add(result, gap);
        text = span_skip(text, tail);
    }
    buffer_add(result, text);
}

static void cut_words(Buffer *result, Span text, size_t longest)
{
    for (result->size = 0; text.size;) {
        add_within(result, span_split(&text, ' '), longest);
        if (text.size)
            buffer_char(result, ' ');
    }
}

/* A message is too long because of the paths or names in it, and its cause is in the short words
 * around those. So the long words lose their middles first. */
static void set_shortened(Error *error, Span message)
{
    size_t most = sizeof error->message - 1, longest = most;
    CLEANUP(buffer_deinit) Buffer cut = {0}, fitted = {0};
    do
        cut_words(&cut, message, longest /= 2);
    while (cut.size > most && longest > SHORTEST_CUT_WORD);
    add_within(&fitted, buffer_span(&cut), most);
    memcpy(error->message, buffer_string(&fitted), fitted.size + 1);
}

void error_format_list(Error *error, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(error->message, sizeof error->message, format, arguments);
    if (size >= (int)sizeof error->message) {
        CLEANUP(buffer_deinit) Buffer whole = {0};
        buffer_format_list(&whole, format, again);
        set_shortened(error, buffer_span(&whole));
    }
    va_end(again);
    error->code = ERROR_GENERAL;
}

void error_format(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_format_list(error, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...)
{
    Error cause = *error, context;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&context, format, arguments);
    va_end(arguments);
    error_format(error, "%s: %s", context.message, cause.message);
    error->code = cause.code;
}

void notice(const Notices *notices, const char *format, ...)
{
    if (!notices)
        return;
    Error text;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&text, format, arguments);
    va_end(arguments);
    if (notices->report)
        notices->report(notices->context, text.message);
}
