/* Exit statuses, and the messages that the commands write to standard error. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

enum {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_CALL = 2,

    /* `ilk diff` and `ilk find` exit as diff and grep do. */
    EXIT_DIFFERENT = 1,
    EXIT_NOT_FOUND = 1,
    EXIT_TROUBLE = 2,
};

#define ERROR_PREFIX "ilk: error: "
#define NOTE_PREFIX "ilk: note: "

/* These write to standard error, and return the exit status. `command` is a command's full name,
 * such as "ilk ngen install". */
int report_bad_input(const Error *error);
int report_bad_call(const char *command, const char *format, ...) PRINTF_LIKE(2);

/* Prints one line with its control characters escaped, so that a name taken from an input file
 * cannot act on the terminal. */
void print_harmlessly(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* Writes to standard error without allocating, so it cannot fail a command whose work is done. */
void report_lines(const Buffer *lines);

extern const Notices standard_error_notices;
