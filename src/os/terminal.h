/* The terminal that a standard stream may lead to: its size and its modes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum StandardStream {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
    STANDARD_STREAM_COUNT,
} StandardStream;

bool terminal_is_at(StandardStream stream);

/* As TERM says: "dumb" for a terminal that takes no escape sequences, and null if that is unknown.
 */
const char *terminal_type(void);

/* Zero if there is no terminal, or it does not know its width. */
int terminal_columns_at(StandardStream stream);

/* False if there is no terminal. */
bool terminal_size_at(StandardStream stream, int *rows, int *columns);

/* Whether it echoes, edits lines and so on, in the system's own form. */
typedef struct TerminalModes {
    uint64_t opaque[10];
} TerminalModes;

/* If there is no terminal, it gives false and leaves `modes` as they are. */
bool terminal_get_modes(StandardStream stream, TerminalModes *modes);
void terminal_set_modes(StandardStream stream, const TerminalModes *modes);
