/* The line that is being typed at the prompt. A LineEditor would draw on the terminal itself. */
#pragma once

#include "os/interactive/key.h"
#include "os/interactive/past_lines.h"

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
