/* Carries out the prompt's commands, on the control thread. */
#pragma once

#include "console/view.h"
#include "debug/expressions/evaluate.h"

/* The state of `examine`, with gdb's format and unit letters. Zeroed before its first use. */
typedef struct Examination {
    uint64_t address;
    uint32_t count;
    char format, unit;
} Examination;

typedef struct AutoDisplay {
    uint32_t number;
    const char *expression;
} AutoDisplay;

typedef VECTOR(AutoDisplay) AutoDisplays;

/* The lines that follow `commands`, up to `end`. */
typedef struct CommandRecording {
    const char *breakpoints; /* Their numbers; or null, if nothing is being recorded. */
    Buffer lines;
    unsigned depth; /* Of `commands` within those lines. */
} CommandRecording;

typedef struct Interpreter {
    View view;
    Debugger *debugger;               /* Null in a worker. */
    unsigned last_inferior;           /* The one that was last shown. */
    VECTOR(const char *) scripts;     /* The -x scripts, which no command may overwrite. */
    Buffer last_reply;                /* From a worker. `repeat` may borrow it. */
    VECTOR(const char *) environment; /* The target's, which the user can add to. */
    Arena arena;
    bool wants_quit;

    /* Where a bare `expand` goes on. */
    Buffer expanded;
    uint32_t next_item;

    Examination examination; /* Where a bare `examine` goes on. */

    AutoDisplays displays;
    uint32_t last_display;
    CommandRecording recording;

    /* What the last command asks of the reader of lines. */
    const char *repeat;   /* The command that an empty line stands for; or null. */
    uint32_t extra_steps; /* How often to repeat it at once, while steps end undisturbed. */
    const char *script;   /* The path of a script to carry out; or null. */
    Buffer stop_commands; /* Those of the breakpoint at which the program has stopped. */
    unsigned stop_count;  /* How many stops have been shown. */
} Interpreter;

void interpreter_deinit(Interpreter *interpreter);

/* NAME=VALUE sets a variable for the next run, and NAME removes it. */
void interpreter_change_environment(Interpreter *interpreter, Span change);

/* A blank line and a line that starts with # do nothing. */
MUST_CHECK bool command_execute(Interpreter *interpreter, Span line, Error *error);

/* Appends the completions of the line's last word, and returns how many bytes of it are typed. */
size_t command_complete(Interpreter *interpreter, Span line, Words *words);

/* `text` is what follows the command's name, without the spaces around it. */
#define COMMAND(id, ...) \
    MUST_CHECK bool command_##id(Interpreter *interpreter, Span text, Error *error);
#include "console/commands.def"

/* Who carries out a command. */
typedef enum Executor {
    IN_WORKER, /* The selected inferior's worker; or ilk itself if there is none. */
    IN_ILK,
    IN_SUBCOMMAND, /* As its first word says. */
} Executor;

/* A word that follows `info` or `set`. Each table ends with a null name. */
typedef struct Subcommand {
    const char *name, *arguments;
    bool (*execute)(Interpreter *interpreter, Span text, Error *error);
    Executor executor;
} Subcommand;

extern const Subcommand info_subjects[], set_settings[];

/* These remove the subcommand's name from the text. info_take_subject returns null if there is no
 * match. */
const Subcommand *info_take_subject(Span *text);
const Subcommand *set_take_setting(Span *text);

/* The subjects of `info` that are defined beside their related commands. */
MUST_CHECK bool info_locals(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_arguments(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_stack(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_breakpoints(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_threads(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_tasks(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_locks(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_displays(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_inferiors(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_modules(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_address(Interpreter *interpreter, Span text, Error *error);
MUST_CHECK bool info_registers(Interpreter *interpreter, Span text, Error *error);

/* Takes a line of a breakpoint's commands, while `recording` is under way (breakpoint_scripts.c).
 */
MUST_CHECK bool recording_take_line(Interpreter *interpreter, Span line, Error *error);

/* Appends `1: total = 5` for one display, or the reason in place of the value (displays.c). */
void display_spell(Buffer *line, const Context *context, AutoDisplay display);
void displays_show(Interpreter *interpreter);

/* Removes and returns the first word, and removes the spaces after it. */
Span command_take_word(Span *text);

/* Removes the first word, and gives the breakpoint with that number; or null. */
Breakpoint *command_take_breakpoint(Interpreter *interpreter, Span *text, Error *error);

/* An empty text leaves `number` as it is. */
MUST_CHECK bool command_parse_number(Span text, uint32_t *number, Error *error);
