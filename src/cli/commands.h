/* The commands of `ilk`. Each takes the arguments from its own name on, and returns the exit
 * status. */
#pragma once

#include "base/error.h"

enum {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_CALL = 2,
};

int dis_command(int argc, char **argv);
int asm_command(int argc, char **argv);
int check_command(int argc, char **argv);
int debug_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int dap_command(int argc, char **argv);

#define REFERENCE_HELP \
    "  -r, --reference R  Look for assemblies first in R: a FILE, a DIR, or an @LIST of those\n"

/* These write to standard error, and return the exit status. */
int report_bad_input(const Error *error);
int report_bad_call(const char *command, const char *format, ...) PRINTF_LIKE(2);

/* For getopt_long's '?' and ':', when the option string starts with ':' or "+:". */
int report_bad_option(const char *command, int result, char **argv);

extern const Notices standard_error_notices;
