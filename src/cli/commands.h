/* The commands of `ilk`. Each takes the arguments from its own name on, and returns the exit
 * status. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

enum {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_CALL = 2,
};

int dis_command(int argc, char **argv);
int asm_command(int argc, char **argv);
int check_command(int argc, char **argv);
int inline_command(int argc, char **argv);
int debug_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int dap_command(int argc, char **argv);
int ngen_command(int argc, char **argv);
int ngen_install_command(int argc, char **argv);
int ngen_uninstall_command(int argc, char **argv);
int ngen_display_command(int argc, char **argv);

/* A row of a table of commands, which a zeroed row ends. */
typedef struct Subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} Subcommand;

/* Null if there is none of that name. */
const Subcommand *commands_find(const Subcommand *commands, const char *name);
void commands_print(const Subcommand *commands);

/* For the word that stands in a command's place. */
bool asks_for_help(const char *word);

#define BUNDLED_HELP "  --bundled NAME     Read this assembly out of a single-file app\n"
#define REFERENCE_HELP \
    "  -r, --reference R  Look for assemblies first in R: a FILE, a DIR, or an @LIST of those\n"

#define ERROR_PREFIX "ilk: error: "
#define NOTE_PREFIX "ilk: note: "

/* These write to standard error, and return the exit status. */
int report_bad_input(const Error *error);
int report_bad_call(const char *command, const char *format, ...) PRINTF_LIKE(2);

/* For getopt_long's '?' and ':', when the option string starts with ':' or "+:". */
int report_bad_option(const char *command, int result, char **argv);

/* Prints one line that may hold names from a file, which must not act on the terminal. */
void print_harmlessly(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* It needs no memory, so it cannot fail a command whose work is done. */
void report_lines(const Buffer *lines);

extern const Notices standard_error_notices;
