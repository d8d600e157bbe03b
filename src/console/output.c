#include "console/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "os/program.h"
#include "os/signals.h"
#include "os/terminal.h"
#include "syntax/literal.h"

static OutputRedirection current_diversion;

void output_divert(OutputRedirection diversion)
{
    current_diversion = diversion;
}

static bool takes_colour(StandardStream stream)
{
    const char *refusal = program_variable("NO_COLOR"), *terminal = terminal_type();
    return (!refusal || !*refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
           terminal_is_at(stream);
}

static Colours given_colours;

void output_set_colours(Colours colours)
{
    given_colours = colours;
}

Colours output_colours(void)
{
    return (Colours){given_colours.in_output || takes_colour(STANDARD_OUTPUT),
                     given_colours.in_errors || takes_colour(STANDARD_ERROR)};
}

static void add_styled(FILE *stream, Buffer *line, Style style, Span text)
{
    static const int codes[] = {[STYLE_FILE] = 32,
                                [STYLE_METHOD] = 33,
                                [STYLE_VARIABLE] = 36,
                                [STYLE_MARGIN] = 2,
                                [STYLE_ERROR] = 31};
    bool is_coloured =
        style && (stream == stdout ? output_colours().in_output : output_colours().in_errors);
    if (is_coloured)
        buffer_format(line, "\x1B[%dm", codes[style]);
    spell_comment(line, text);
    buffer_text(line, is_coloured ? "\x1B[m" : "");
}

void line_add(Buffer *line, Style style, Span text)
{
    add_styled(stdout, line, style, text);
}

VPRINTF_LIKE(2) static void add_formatted(Buffer *line, const char *format, va_list arguments)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    buffer_format_list(&text, format, arguments);
    line_add(line, STYLE_PLAIN, buffer_span(&text));
}

void line_format(Buffer *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(line, format, arguments);
    va_end(arguments);
}

int decimal_width(uint32_t number)
{
    return snprintf(NULL, 0, "%u", number);
}

/* Nobody reads any more, as after `| head`, so ilk leaves the program and ends. */
static void end_for_closed_pipe(void)
{
    static bool is_reported;
    if (!is_reported)
        ending_signals_report_closed_pipe();
    is_reported = true;
}

static void write_line(FILE *stream, Buffer *line)
{
    if (current_diversion.take_line) {
        current_diversion.take_line(current_diversion.context, stream == stderr, buffer_span(line));
    } else {
        buffer_char(line, '\n');
        bool is_written = fwrite(line->data, 1, line->size, stream) == line->size;
        if ((fflush(stream) != 0 || !is_written) && errno == EPIPE && stream == stdout)
            end_for_closed_pipe();
    }
    line->size = 0;
}

void line_print(Buffer *line)
{
    write_line(stdout, line);
}

void print_made_line(bool is_error, Span line)
{
    CLEANUP(buffer_deinit) Buffer copy = {0};
    buffer_add(&copy, line);
    write_line(is_error ? stderr : stdout, &copy);
}

void print_line(const char *format, ...)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&line, format, arguments);
    va_end(arguments);
    line_print(&line);
}

void print_captured(Span bytes)
{
    if (current_diversion.take_captured)
        current_diversion.take_captured(current_diversion.context, bytes);
}

static void print_labelled(Style style, const char *label, const char *message)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    add_styled(stderr, &line, style, span_of(label));
    add_styled(stderr, &line, STYLE_PLAIN, span_of(message));
    write_line(stderr, &line);
}

void print_lines(Span text)
{
    do {
        Span line = span_split(&text, '\n');
        print_line("%.*s", SPAN_ARGS(line));
    } while (text.size);
}

void print_error(const Error *error)
{
    print_labelled(STYLE_ERROR, "ilk: error: ", error->message);
}

static void print_notice(void *context, const char *message)
{
    (void)context;
    print_labelled(STYLE_MARGIN, "ilk: note: ", message);
}

const Notices printed_notices = {print_notice, NULL};
