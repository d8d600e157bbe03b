/* What the prompt prints. Control characters are escaped, whatever their source, so the only ones
 * that reach the terminal are those of our own colours. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef enum Style {
    STYLE_PLAIN,
    STYLE_FILE,
    STYLE_METHOD,
    STYLE_VARIABLE,
    STYLE_MARGIN,
    STYLE_ERROR,
} Style;

/* Append to a line for standard output, in colour if that is a terminal and NO_COLOR is not set. */
void line_add(Buffer *line, Style style, Span text);
void line_format(Buffer *line, const char *format, ...) PRINTF_LIKE(2);

/* Each prints one line, and flushes it so that it keeps its place among the program's own output.
 */
void line_print(Buffer *line);
void print_line(const char *format, ...) PRINTF_LIKE(1);
void print_error(const Error *error);

extern const Notices printed_notices;
