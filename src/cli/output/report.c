#include "cli/output/report.h"

#include <stdarg.h>

#include "syntax/literal.h"

void print_harmlessly(FILE *stream, const char *format, ...)
{
    CLEANUP(buffer_deinit) Buffer raw = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&raw, format, arguments);
    va_end(arguments);
    spell_comment(&line, buffer_span(&raw));
    fprintf(stream, "%s\n", buffer_string(&line));
}

int report_bad_input(const Error *error)
{
    print_harmlessly(stderr, ERROR_PREFIX "%s", error->message);
    return EXIT_BAD_INPUT;
}

int report_bad_call(const char *command, const char *format, ...)
{
    fprintf(stderr, "%s: ", command);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry '%s --help'.\n", command);
    return EXIT_BAD_CALL;
}

void report_lines(const Buffer *lines)
{
    if (lines->size)
        fwrite(lines->data, 1, lines->size, stderr);
}

static void print_notice(void *context, const char *message)
{
    (void)context;
    print_harmlessly(stderr, NOTE_PREFIX "%s", message);
}

const Notices standard_error_notices = {print_notice, NULL};
