#include "console/input.h"

#include <stdio.h>

#include "console/output.h"
#include "os/stream.h"

/* Inserts the completions' common prefix, or lists them if that adds nothing. */
static bool on_tab(void *context, Span line, Buffer *insertion)
{
    const Input *input = context;
    CLEANUP(completions_deinit) Completions completions = {0};
    input->complete(input->context, line, &completions);
    buffer_add(insertion, completions_shared_rest(&completions));
    if (!insertion->size && completions.words.count > 1) {
        putchar('\n');
        completions_print(&completions);
    }
    return completions.words.count;
}

void input_init(Input *input, Completer *complete, void *context)
{
    *input = (Input){.complete = complete, .context = context};
    if (terminal_is_at(STANDARD_OUTPUT) && terminal_get_modes(STANDARD_INPUT, &input->own_modes))
        input->editor = line_editor_create(PROMPT, (LineCompleter){on_tab, input});
}

void input_deinit(Input *input)
{
    if (input->editor) {
        line_editor_destroy(input->editor);
        terminal_set_modes(STANDARD_INPUT, &input->own_modes);
    }
    key_relay_destroy(input->relay);
    buffer_deinit(&input->typed_ahead);
    *input = (Input){0};
}

void input_keep_from_program(Input *input, LaunchOptions *launch)
{
    if (!input->editor || !(input->relay = key_relay_create()))
        return;
    for (StandardStream each = 0; each < STANDARD_STREAM_COUNT; each++)
        input->program_streams[each] = stream_standard(each);
    input->program_streams[STANDARD_INPUT] = key_relay_program_end(input->relay);
    launch->streams = input->program_streams;
    launch->other_end_of_input = key_relay_own_end(input->relay);
}

void input_lend(Input *input)
{
    key_relay_start(input->relay);
}

void input_take_back(Input *input)
{
    key_relay_stop(input->relay, &input->typed_ahead);
}

/* A .NET program that uses the console turns off echo, and expects to find it so when it goes on.
 */
static bool edit_line(Input *input, Buffer *line)
{
    TerminalModes program_modes = input->own_modes;
    terminal_get_modes(STANDARD_INPUT, &program_modes);
    terminal_set_modes(STANDARD_INPUT, &input->own_modes);
    if (input->typed_ahead.size)
        line_editor_put_back(input->editor, buffer_string(&input->typed_ahead));
    input->typed_ahead.size = 0;
    bool is_read = line_editor_read(input->editor, line);
    terminal_set_modes(STANDARD_INPUT, &program_modes);
    return is_read;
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
