#include "console/input.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "console/output.h"

#define PROMPT "(ilk) "

enum {
    HISTORY_LINES = 1000,
    MOST_LISTED_WORDS = 100,
};

static const char *prompt(EditLine *editor)
{
    (void)editor;
    return PROMPT;
}

static int compare_words(const void *a, const void *b)
{
    return span_compare(*(const Span *)a, *(const Span *)b);
}

static void list_words(const Completions *completions)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    for (size_t i = 0; i < MINIMUM(completions->words.count, MOST_LISTED_WORDS); i++)
        line_format(&line, "%s%.*s", i ? "  " : "", SPAN_ARGS(completions->words.items[i]));
    line_format(&line, "%s", completions->words.count > MOST_LISTED_WORDS ? "  ..." : "");
    putchar('\n');
    line_print(&line);
}

/* Types what all the words go on with; and if that is nothing, lists them. */
static unsigned char apply_completions(EditLine *editor, Completions *completions)
{
    if (!completions->words.count)
        return CC_ERROR;
    VECTOR_SORT(&completions->words, compare_words);
    Span shared = completions->words.items[0];
    while (!span_starts_with(*VECTOR_LAST(&completions->words), shared))
        shared.size--;
    if (shared.size > completions->typed)
        el_insertstr(editor,
                     arena_string(&completions->arena, span_skip(shared, completions->typed)));
    else if (completions->words.count > 1)
        list_words(completions);
    return CC_REDISPLAY;
}

static unsigned char on_tab(EditLine *editor, int key)
{
    (void)key;
    Input *input;
    el_get(editor, EL_CLIENTDATA, &input);
    const LineInfo *line = el_line(editor);
    Completions completions = {0};
    input->complete(input->context, span_make(line->buffer, (size_t)(line->cursor - line->buffer)),
                    &completions);
    unsigned char outcome = apply_completions(editor, &completions);
    vector_deinit(&completions.words);
    arena_deinit(&completions.arena);
    return outcome;
}

void input_init(Input *input, Completer *complete, void *context)
{
    *input = (Input){.complete = complete, .context = context};
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &input->own_modes) != 0)
        return;
    setlocale(LC_CTYPE, "");
    input->editor = el_init("ilk", stdin, stdout, stderr);
    if (!input->editor)
        return;
    HistEvent event;
    input->history = history_init();
    history(input->history, &event, H_SETSIZE, HISTORY_LINES);
    history(input->history, &event, H_SETUNIQUE, 1);
    el_set(input->editor, EL_EDITOR, "emacs");
    el_set(input->editor, EL_SIGNAL, 1);
    el_set(input->editor, EL_PROMPT, prompt);
    el_set(input->editor, EL_HIST, history, input->history);
    el_set(input->editor, EL_CLIENTDATA, input);
    el_set(input->editor, EL_ADDFN, "complete", "Complete a word", on_tab);
    el_set(input->editor, EL_BIND, "^I", "complete", NULL);
    el_set(input->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    const char *home = getenv("HOME");
    if (home) {
        input->history_file = arena_format(&input->arena, "%s/.ilk_history", home);
        history(input->history, &event, H_LOAD, input->history_file);
    }
}

void input_deinit(Input *input)
{
    if (input->editor) {
        el_end(input->editor);
        history_end(input->history);
        tcsetattr(STDIN_FILENO, TCSANOW, &input->own_modes);
    }
    arena_deinit(&input->arena);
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
    struct termios program_modes = input->own_modes;
    tcgetattr(STDIN_FILENO, &program_modes);
    tcsetattr(STDIN_FILENO, TCSANOW, &input->own_modes);
    const char *text;
    while (is_interrupted(input, &text))
        putchar('\n');
    tcsetattr(STDIN_FILENO, TCSANOW, &program_modes);
    if (!text)
        return false;
    buffer_add(line, span_make(text, strcspn(text, "\n")));
    HistEvent event;
    if (line->size && history(input->history, &event, H_ENTER, buffer_string(line)) > 0 &&
        input->history_file)
        history(input->history, &event, H_SAVE, input->history_file);
    return true;
}

/* Byte by byte, because what follows the line may be meant for the program. */
static bool read_line(Buffer *line)
{
    fputs(PROMPT, stdout);
    fflush(stdout);
    for (;;) {
        char byte;
        ssize_t count = read(STDIN_FILENO, &byte, 1);
        if (count == 1 && byte != '\n')
            buffer_char(line, byte);
        else if (count >= 0 || errno != EINTR)
            return count == 1 || line->size;
    }
}

bool input_read(Input *input, Buffer *line)
{
    line->size = 0;
    if (input->editor ? edit_line(input, line) : read_line(line))
        return true;
    putchar('\n');
    return false;
}
