/* Reads command lines from standard input, and lends that to the program while it runs. */
#pragma once

#include "console/completions.h"
#include "debug/session/settings.h"
#include "os/interactive/key_relay.h"
#include "os/interactive/line_editor.h"

typedef struct Input {
    LineEditor *editor; /* Null unless we are on a terminal. */
    TerminalModes own_modes;
    KeyRelay *relay;                               /* Null if the program shares standard input. */
    Stream program_streams[STANDARD_STREAM_COUNT]; /* Borrowed. */
    Buffer typed_ahead;                            /* Keys that the program did not read. */
    Completer *complete;
    void *context;
} Input;

/* The Tab key calls `complete`. */
void input_init(Input *input, Completer *complete, void *context);

/* Leaves the terminal as it was found, whatever the program did to it. */
void input_deinit(Input *input);

/* On a terminal, gives launched programs a standard input of their own, which gets keys only
 * between input_lend and input_take_back. */
void input_keep_from_program(Input *input, LaunchOptions *launch);
void input_lend(Input *input);
void input_take_back(Input *input);

/* Prompts, and replaces the contents of `line`. Fails at the end of input. */
MUST_CHECK bool input_read(Input *input, Buffer *line);

static inline bool input_is_terminal(const Input *input)
{
    return input->editor != NULL;
}
