/* Carries out the prompt's commands, on the control thread. */
#pragma once

#include "console/view.h"

typedef struct Interpreter {
    View view;
    const char *const *arguments; /* The program's, up to a null. */
    Arena arena;
    bool wants_quit;

    /* What the last command asks of the reader of lines. */
    const char *repeat;   /* The command that an empty line stands for; or null. */
    uint32_t extra_steps; /* How often to repeat it at once, while steps end undisturbed. */
} Interpreter;

/* A blank line and a line that starts with # do nothing. */
MUST_CHECK bool command_execute(Interpreter *interpreter, Span line, Error *error);

/* `text` is what follows the command's name, without the spaces around it. */
#define COMMAND(name, ...) \
    MUST_CHECK bool command_##name(Interpreter *interpreter, Span text, Error *error);
#include "console/commands.def"

/* Removes and returns the first word, and removes the spaces after it. */
Span command_take_word(Span *text);

/* An empty text leaves `number` as it is. */
MUST_CHECK bool command_parse_number(Span text, uint32_t *number, Error *error);
