#include "os/interactive/line_editor.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>

#include "base/memory.h"
#include "os/interactive/past_lines.h"

struct LineEditor {
    EditLine *libedit;
    PastLines past;
    const char *prompt;
    LineCompleter completer;
};

static LineEditor *owner_of(EditLine *libedit)
{
    LineEditor *editor;
    el_get(libedit, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *libedit)
{
    return owner_of(libedit)->prompt;
}

static unsigned char on_tab(EditLine *libedit, int key)
{
    (void)key;
    const LineCompleter *completer = &owner_of(libedit)->completer;
    const LineInfo *line = el_line(libedit);
    CLEANUP(buffer_deinit) Buffer insertion = {0};
    bool has_choices = completer->complete(
        completer->context, span_make(line->buffer, (size_t)(line->cursor - line->buffer)),
        &insertion);
    if (insertion.size)
        el_insertstr(libedit, buffer_string(&insertion));
    return has_choices ? CC_REDISPLAY : CC_ERROR;
}

LineEditor *line_editor_create(const char *prompt, LineCompleter completer)
{
    setlocale(LC_CTYPE, "");
    EditLine *libedit = el_init("ilk", stdin, stdout, stderr);
    if (!libedit)
        return NULL;
    LineEditor *editor = memory_allocate(1, sizeof *editor);
    *editor = (LineEditor){libedit, .prompt = prompt, .completer = completer};
    past_lines_init(&editor->past);
    el_set(libedit, EL_CLIENTDATA, editor);
    el_set(libedit, EL_EDITOR, "emacs");
    el_set(libedit, EL_SIGNAL, 1);
    el_set(libedit, EL_PROMPT, give_prompt);
    el_set(libedit, EL_HIST, history, editor->past.history);
    el_set(libedit, EL_ADDFN, "complete", "Complete a word", on_tab);
    el_set(libedit, EL_BIND, "^I", "complete", NULL);
    el_set(libedit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    return editor;
}

void line_editor_destroy(LineEditor *editor)
{
    el_end(editor->libedit);
    past_lines_deinit(&editor->past);
    free(editor);
}

/* Left to itself, libedit prompts before it takes over the terminal, and loses a Ctrl-D that comes
 * in between. */
static bool is_interrupted(EditLine *libedit, const char **text)
{
    int size;
    el_set(libedit, EL_PREP_TERM, 1);
    *text = el_gets(libedit, &size);
    return !*text && size < 0 && errno == EINTR;
}

bool line_editor_read(LineEditor *editor, Buffer *line)
{
    const char *text;
    while (is_interrupted(editor->libedit, &text))
        putchar('\n');
    if (!text)
        return false;
    buffer_add(line, span_make(text, strcspn(text, "\n")));
    past_lines_add(&editor->past, buffer_string(line));
    return true;
}

void line_editor_put_back(LineEditor *editor, const char *keys)
{
    el_push(editor->libedit, keys);
}
