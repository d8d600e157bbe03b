#include "console/input.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#define PROMPT "(ilk) "

enum {
    HISTORY_LINES = 1000
};

static const char *prompt(EditLine *editor)
{
    (void)editor;
    return PROMPT;
}

void input_init(Input *input)
{
    *input = (Input){0};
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
}

void input_deinit(Input *input)
{
    if (input->editor) {
        el_end(input->editor);
        history_end(input->history);
        tcsetattr(STDIN_FILENO, TCSANOW, &input->own_modes);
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
    if (line->size)
        history(input->history, &event, H_ENTER, buffer_string(line));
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
