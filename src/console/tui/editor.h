/* The line that is being typed at the prompt. libedit's editor would draw on the terminal itself.
 */
#pragma once

#include "console/past_lines.h"
#include "console/tui/key.h"

typedef struct Editor {
    Buffer text;
    size_t cursor; /* In bytes. */
    PastLines past;
    size_t age; /* Of the past line that was last recalled; or zero. */
} Editor;

void editor_init(Editor *editor);
void editor_deinit(Editor *editor);

/* Ignores a key that does not edit. */
void editor_take_key(Editor *editor, Key key);

void editor_insert(Editor *editor, Span text);
void editor_clear(Editor *editor);

static inline Span editor_before_cursor(const Editor *editor)
{
    return span_make(editor->text.data, editor->cursor);
}
