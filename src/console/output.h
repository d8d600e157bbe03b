/* What the prompt prints. Control characters are escaped, whatever their source, so the only ones
 * that reach the terminal are those of our own colours. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define PROMPT "(ilk) "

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

/* For lining up numbers. */
int decimal_width(uint32_t number);

/* Each prints one line, and flushes it so that it keeps its place among the program's own output.
 */
void line_print(Buffer *line);
void print_line(const char *format, ...) PRINTF_LIKE(1);
void print_error(const Error *error);

/* Prints at least one line. The last line needs no newline. */
void print_lines(Span text);

/* Prints a line that a worker has formatted, with its colours. */
void print_made_line(bool is_error, Span line);

/* Passes on a piece of the program's own output, which is captured only during a redirection. */
void print_captured(Span bytes);

/* Takes what would be printed, on whichever thread prints it. */
typedef struct OutputRedirection {
    void (*take_line)(void *context, bool is_error, Span line); /* In colour, without its end. */
    void (*take_captured)(void *context, Span bytes);
    void *context;
} OutputRedirection;

/* A zeroed OutputRedirection ends the redirection. No other thread may be printing. */
void output_divert(OutputRedirection diversion);

typedef struct Colours {
    bool in_output, in_errors;
} Colours;

/* Whether lines are coloured. output_set_colours is for a worker, which lacks ilk's streams. */
Colours output_colours(void);
void output_set_colours(Colours colours);

extern const Notices printed_notices;
