/* The console edits the line and keeps the history. It hands the line over early at a Tab. */
#include "os/interactive/line_editor.h"

#include <stdio.h>

#include "base/memory.h"
#include "os/windows/console.h"

enum {
    LONGEST_LINE = 4096,
    END_OF_INPUT = 'Z' - '@', /* Ctrl-Z, at the start of a line. */
};

struct LineEditor {
    const char *prompt;
    LineCompleter completer;
};

LineEditor *line_editor_create(const char *prompt, LineCompleter completer)
{
    LineEditor *editor = memory_allocate(1, sizeof *editor);
    *editor = (LineEditor){prompt, completer};
    return editor;
}

void line_editor_destroy(LineEditor *editor)
{
    free(editor);
}

/* Prompts, and lets the user go on from what `line` has. Gives what ended the editing: a return, a
 * tab, zero for Ctrl-C, or END_OF_INPUT. */
static int edit(const LineEditor *editor, Buffer *line)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    wchar_t units[LONGEST_LINE + 1] = {0};
    wcsncpy(units, wide_text(&arena, buffer_string(line)), LONGEST_LINE / 2);
    printf("\r%s%s", editor->prompt, buffer_string(line));
    fflush(stdout);
    CONSOLE_READCONSOLE_CONTROL control = {sizeof control, (ULONG)wcslen(units), 1 << '\t', 0};
    DWORD count = 0;
    if (!ReadConsoleW(standard_handle(STANDARD_INPUT), units, LONGEST_LINE, &count, &control) &&
        GetLastError() != ERROR_OPERATION_ABORTED)
        return END_OF_INPUT;
    units[count] = 0;
    size_t size = wcscspn(units, L"\t\r");
    line->size = 0;
    buffer_text(line, narrow_units(&arena, units, size));
    return units[0] == END_OF_INPUT ? END_OF_INPUT : size == LONGEST_LINE ? '\r' : units[size];
}

static void complete(const LineEditor *editor, Buffer *line)
{
    CLEANUP(buffer_deinit) Buffer insertion = {0};
    editor->completer.complete(editor->completer.context, buffer_span(line), &insertion);
    buffer_add(line, buffer_span(&insertion));
}

bool line_editor_read(LineEditor *editor, Buffer *line)
{
    for (;;) {
        int ending = edit(editor, line);
        if (ending == '\r' || ending == END_OF_INPUT)
            return ending == '\r';
        if (ending == '\t') {
            complete(editor, line);
        } else {
            line->size = 0;
            putchar('\n');
        }
    }
}

/* No keys are taken from the console before the editor reads them. */
void line_editor_put_back(LineEditor *editor, const char *keys)
{
    (void)editor;
    (void)keys;
}
