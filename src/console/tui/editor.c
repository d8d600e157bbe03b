#include "console/tui/editor.h"

#include "base/unicode.h"

void editor_init(Editor *editor)
{
    *editor = (Editor){0};
    past_lines_init(&editor->past);
}

void editor_deinit(Editor *editor)
{
    buffer_deinit(&editor->text);
    past_lines_deinit(&editor->past);
}

void editor_insert(Editor *editor, Span text)
{
    if (text.size)
        buffer_insert(&editor->text, editor->cursor, text);
    editor->cursor += text.size;
}

void editor_clear(Editor *editor)
{
    editor->text.size = editor->cursor = editor->age = 0;
}

static size_t previous_character(const Editor *editor)
{
    size_t index = editor->cursor;
    while (index && utf8_continues(editor->text.data[--index]))
        continue;
    return index;
}

static size_t next_character(const Editor *editor)
{
    size_t index = editor->cursor;
    while (index < editor->text.size &&
           utf8_continues(span_at(buffer_span(&editor->text), ++index)))
        continue;
    return index;
}

static size_t previous_word(const Editor *editor)
{
    size_t index = editor->cursor;
    while (index && editor->text.data[index - 1] == ' ')
        index--;
    while (index && editor->text.data[index - 1] != ' ')
        index--;
    return index;
}

static void remove_up_to(Editor *editor, size_t index)
{
    Buffer *text = &editor->text;
    size_t start = MINIMUM(editor->cursor, index), end = MAXIMUM(editor->cursor, index);
    if (end < text->size)
        memmove(text->data + start, text->data + end, text->size - end);
    text->size -= end - start;
    editor->cursor = start;
}

static void recall(Editor *editor, size_t age)
{
    const char *line = age ? past_lines_at(&editor->past, age) : "";
    if (!line)
        return;
    editor_clear(editor);
    editor_insert(editor, span_of(line));
    editor->age = age;
}

static void type_character(Editor *editor, Key key)
{
    CLEANUP(buffer_deinit) Buffer character = {0};
    if (key >= ' ' && key < PRESS_OTHER)
        utf8_encode(&character, key);
    editor_insert(editor, buffer_span(&character));
}

void editor_take_key(Editor *editor, Key key)
{
    switch (key) {
    case PRESS_LEFT:
    case CONTROL('B'):
        editor->cursor = previous_character(editor);
        break;
    case PRESS_RIGHT:
    case CONTROL('F'):
        editor->cursor = next_character(editor);
        break;
    case PRESS_HOME:
    case CONTROL('A'):
        editor->cursor = 0;
        break;
    case PRESS_END:
    case CONTROL('E'):
        editor->cursor = editor->text.size;
        break;
    case PRESS_BACKSPACE:
    case CONTROL('H'):
        remove_up_to(editor, previous_character(editor));
        break;
    case PRESS_DELETE:
    case CONTROL('D'):
        remove_up_to(editor, next_character(editor));
        break;
    case CONTROL('W'):
        remove_up_to(editor, previous_word(editor));
        break;
    case CONTROL('U'):
        remove_up_to(editor, 0);
        break;
    case CONTROL('K'):
        remove_up_to(editor, editor->text.size);
        break;
    case PRESS_UP:
    case CONTROL('P'):
        recall(editor, editor->age + 1);
        break;
    case PRESS_DOWN:
    case CONTROL('N'):
        if (editor->age)
            recall(editor, editor->age - 1);
        break;
    default:
        type_character(editor, key);
    }
}
