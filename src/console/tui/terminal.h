/* The terminal of standard input and output, while curses has it. One thread at a time. */
#pragma once

#include "console/tui/key.h"
#include "os/resize_watch.h"
#include "os/terminal_restorer.h"

/* Can be released when zeroed. */
typedef struct Terminal {
    struct screen *curses;
    ResizeWatch resizes;
    TerminalRestorer restorer;
} Terminal;

/* Keys such as Ctrl-C raise no signals after this. */
MUST_CHECK bool terminal_init(Terminal *terminal, Error *error);

/* Restores the terminal to how it was found. */
void terminal_deinit(Terminal *terminal);

/* Updates curses to the terminal's current size, and gives that size. */
void terminal_measure(const Terminal *terminal, int *height, int *width);

/* Does not wait. */
MUST_CHECK bool terminal_take_key(Key *key);

bool terminal_has_hung_up(void);
