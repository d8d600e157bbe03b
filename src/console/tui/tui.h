/* The full-screen view. To the console it is another way to read command lines, and it takes what
 * the commands print. There is one at a time. */
#pragma once

#include "console/command.h"
#include "console/completions.h"
#include "console/tui/screen.h"

/* Can be released when zeroed. */
typedef struct Tui {
    Control *control;
    Interpreter *interpreter;
    Screen screen;
    InferiorInfo shown; /* The control thread's own: what the last scene was made from. */
} Tui;

/* The control thread must be running until tui_deinit has returned. */
MUST_CHECK bool tui_init(Tui *tui, Interpreter *interpreter, Error *error);
void tui_deinit(Tui *tui);

/* Shows the session as it is now, and replaces `line` by the next command. Fails once the terminal
 * is gone. */
MUST_CHECK bool tui_read(Tui *tui, Completer *complete, void *context, Buffer *line);
