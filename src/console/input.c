#include "console/input.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "console/output.h"
#include "os/stream.h"

static const char *prompt(EditLine *editor)
{
    (void)editor;
    return PROMPT;
}

/* Inserts the completions' common prefix, or lists them if that adds nothing. */
static unsigned char on_tab(EditLine *editor, int key)
{
    (void)key;
    Input *input;
    el_get(editor, EL_CLIENTDATA, &input);
    const LineInfo *line = el_line(editor);
    CLEANUP(completions_deinit) Completions completions = {0};
    input->complete(input->context, span_make(line->buffer, (size_t)(line->cursor - line->buffer)),
                    &completions);
    Span rest = completions_shared_rest(&completions);
    if (rest.size) {
        el_insertstr(editor, arena_string(&completions.arena, rest));
    } else if (completions.words.count > 1) {
        putchar('\n');
        completions_print(&completions);
    }
    return completions.words.count ? CC_REDISPLAY : CC_ERROR;
}

void input_init(Input *input, Completer *complete, void *context)
{
    *input = (Input){.complete = complete, .context = context};
    if (!terminal_is_at(STANDARD_OUTPUT) || !terminal_get_modes(STANDARD_INPUT, &input->own_modes))
        return;
    setlocale(LC_CTYPE, "");
    input->editor = el_init("ilk", stdin, stdout, stderr);
    if (!input->editor)
        return;
    past_lines_init(&input->past);
    el_set(input->editor, EL_EDITOR, "emacs");
    el_set(input->editor, EL_SIGNAL, 1);
    el_set(input->editor, EL_PROMPT, prompt);
    el_set(input->editor, EL_HIST, history, input->past.history);
    el_set(input->editor, EL_CLIENTDATA, input);
    el_set(input->editor, EL_ADDFN, "complete", "Complete a word", on_tab);
    el_set(input->editor, EL_BIND, "^I", "complete", NULL);
    el_set(input->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
}

void input_deinit(Input *input)
{
    if (input->editor) {
        el_end(input->editor);
        past_lines_deinit(&input->past);
        terminal_set_modes(STANDARD_INPUT, &input->own_modes);
    }
    *input = (Input){0};
}

/* Left to itself, the editor prompts before it takes over the terminal, and loses a Ctrl-D that
 * comes in between. */
static bool is_interrupted(Input *input, const char **text)
{
    int size;
    el_set(input->editor, EL_PREP_TERM, 1);
    *text = el_gets(input->editor, &size);
    return !*text && size < 0 && errno == EINTR;
}

/* A .NET program that uses the console turns off echo, and expects to find it so when it goes on.
 * Ctrl-C drops what was typed. */
static bool edit_line(Input *input, Buffer *line)
{
    TerminalModes program_modes = input->own_modes;
    terminal_get_modes(STANDARD_INPUT, &program_modes);
    terminal_set_modes(STANDARD_INPUT, &input->own_modes);
    const char *text;
    while (is_interrupted(input, &text))
        putchar('\n');
    terminal_set_modes(STANDARD_INPUT, &program_modes);
    if (!text)
        return false;
    buffer_add(line, span_make(text, strcspn(text, "\n")));
    past_lines_add(&input->past, buffer_string(line));
    return true;
}

/* Byte by byte, because what follows the line may be meant for the program. */
static bool read_line(Buffer *line)
{
    fputs(PROMPT, stdout);
    fflush(stdout);
    for (char byte; stream_read_exactly(stream_standard(STANDARD_INPUT), &byte, 1);) {
        if (byte == '\n')
            return true;
        buffer_char(line, byte);
    }
    return line->size;
}

bool input_read(Input *input, Buffer *line)
{
    line->size = 0;
    if (input->editor ? edit_line(input, line) : read_line(line))
        return true;
    putchar('\n');
    return false;
}
