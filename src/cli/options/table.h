/* The tables in which each command of `ilk` declares itself and its options. The parser, `--help`,
 * the man pages and the shells' completion all read these tables, and nothing else.
 *
 * To add an option, add a row to its command's table:
 *
 *     {"key", .value = "FILE.snk", .completes = COMPLETE_FILE, STORES_TEXT(Settings, key),
 *      .help = "Sign with this strong-name key"},
 *
 * `Settings` is the command's own struct, which the parser fills in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a shell offers for an option's value, or for a command's operands. */
typedef enum CompletionKind {
    COMPLETE_NOTHING,
    COMPLETE_FILE, /* A file or a folder. */
    COMPLETE_FOLDER,
} CompletionKind;

/* What the parser does when it meets an option. */
typedef enum OptionAction {
    ACTION_NONE,
    ACTION_HELP,
    ACTION_STORE_FLAG,
    ACTION_STORE_TEXT,
    ACTION_STORE_LIST,
    ACTION_STORE_REFERENCES,
    ACTION_CALL,
} OptionAction;

/* One occurrence of an option on a command line. */
typedef struct OptionUse {
    const struct CliCommand *command;
    const struct CliOption *option;
    const char *value; /* Null if there is none. */
    void *settings;
} OptionUse;

enum {
    KEEP_PARSING = -1 /* In place of an exit status. */
};

typedef int OptionHandler(const OptionUse *use);

/* A row of a table of options. A zeroed row ends the table. */
typedef struct CliOption {
    const char *name;  /* "output" for --output; null if the option has only a letter. */
    char letter;       /* 'o' for -o; or zero. */
    bool has_one_dash; /* The name is shown as -name, as gdb shows -ex. */
    bool is_optional;  /* The value may be left out, so it is only taken from --name=value. */
    CompletionKind completes;
    const char *value;   /* What help calls the value, such as "FILE"; null if it takes none. */
    const char *choices; /* The values that it takes, with spaces between them; or null. */
    const char *help;    /* Null hides the option from help, man pages and completion. */
    const char *heading; /* Starts a new group of options in help and man pages; or null. */

    /* Set these with one of the macros below. */
    OptionAction action;
    size_t offset;
    OptionHandler *handler;
} CliOption;

/* The offset of a field, which does not compile unless the field has the type. */
#define CHECKED_OFFSET(Settings, field, Type) \
    _Generic(((Settings *)0)->field, __typeof__(Type) : offsetof(Settings, field))

/* Sets a bool. */
#define STORES_FLAG(Settings, field) \
    .action = ACTION_STORE_FLAG, .offset = CHECKED_OFFSET(Settings, field, bool)

/* Sets a string to the last value given, or to "" where an optional value is left out. */
#define STORES_TEXT(Settings, field) \
    .action = ACTION_STORE_TEXT, .offset = CHECKED_OFFSET(Settings, field, const char *)

/* Appends each value to a VECTOR of strings. */
#define STORES_LIST(Settings, field) \
    .action = ACTION_STORE_LIST,     \
    .offset = _Generic(((Settings *)0)->field.items, const char ** : offsetof(Settings, field))

/* Adds each value to a References. */
#define STORES_REFERENCES(Settings, field) \
    .action = ACTION_STORE_REFERENCES,     \
    .offset = CHECKED_OFFSET(Settings, field, struct References *)

/* Calls an OptionHandler, which returns KEEP_PARSING or the status with which the command ends. */
#define CALLS(function) .action = ACTION_CALL, .handler = (function)

#define OPTIONS_EACH(option, command)                                                        \
    for (const CliOption *(option) = (command)->options; (option)->name || (option)->letter; \
         (option)++)

typedef struct CliCommand {
    const char *name;    /* In full, such as "ilk ngen install". */
    const char *summary; /* For the list of commands. Null hides the command. */

    /* In these three, a newline separates lines or paragraphs. Help wraps each paragraph, apart
     * from one that starts with a space, which is an example. */
    const char *usage;       /* What may follow the name, with a line for each form. */
    const char *description; /* Comes before the options. */
    const char *epilogue;    /* Comes after the options; or null. */

    const CliOption *options;
    CompletionKind operands;
    bool options_end_at_operand; /* The rest of the command line is another program's. */
    bool allows_one_dash;        /* -batch is as good as --batch, as in gdb. */
    bool handles_signals;        /* It also deals with an output stream that fails. */

    /* A command has either commands of its own, with a null after the last, or a function. That
     * takes the arguments after the command's name, also ending in a null, and returns the exit
     * status. */
    const struct CliCommand *const *commands;
    int (*run)(const struct CliCommand *command, const char **arguments);
} CliCommand;

/* "install" for "ilk ngen install". */
const char *cli_command_word(const CliCommand *command);

/* The dashes before an option's name, as it is shown. */
const char *cli_option_dashes(const CliOption *option);
