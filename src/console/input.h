/* Reads command lines from standard input, which the debugged program shares. */
#pragma once

#include "console/completions.h"
#include "os/interactive/line_editor.h"
#include "os/terminal.h"

typedef struct Input {
    LineEditor *editor; /* Null unless we are on a terminal. */
    TerminalModes own_modes;
    Completer *complete;
    void *context;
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
