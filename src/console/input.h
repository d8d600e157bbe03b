/* Reads command lines from standard input, which the debugged program shares. */
#pragma once

#include <histedit.h>
#include <termios.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"

/* The words that could end a line, each of which starts with the line's last `typed` bytes. */
typedef struct Completions {
    VECTOR(Span) words;
    size_t typed;
    Arena arena;
} Completions;

typedef void Completer(void *context, Span line, Completions *completions);

typedef struct Input {
    EditLine *editor; /* Null unless we are on a terminal. */
    History *history;
    const char *history_file; /* Null without a home folder. */
    struct termios own_modes;
    Completer *complete;
    void *context;
    Arena arena;
} Input;

/* The Tab key calls `complete`. */
void input_init(Input *input, Completer *complete, void *context);

/* Leaves the terminal as it was found, whatever the program did to it. */
void input_deinit(Input *input);

/* Prompts, and replaces the contents of `line`. Fails at the end of input. */
MUST_CHECK bool input_read(Input *input, Buffer *line);

static inline bool input_is_terminal(const Input *input)
{
    return input->editor != NULL;
}
