/* Reading a line from the terminal, with the system's usual editing keys and history. */
#pragma once

#include "base/buffer.h"

typedef struct LineEditor LineEditor;

typedef struct LineCompleter {
    /* For the Tab key. It appends the text to insert after `line`, or prints the choices from the
     * start of a new line. It says whether there are any. */
    bool (*complete)(void *context, Span line, Buffer *insertion);
    void *context;
} LineCompleter;

/* The prompt is borrowed. Gives null if the terminal cannot edit lines. */
LineEditor *line_editor_create(const char *prompt, LineCompleter completer);
void line_editor_destroy(LineEditor *editor);

/* Prompts, and appends the line without its ending. Ctrl-C drops what was typed, and prompts again.
 * Fails at the end of input. */
MUST_CHECK bool line_editor_read(LineEditor *editor, Buffer *line);

/* Has the next reads take these keys first, as if they were typed. */
void line_editor_put_back(LineEditor *editor, const char *keys);
