/* Asking whether a standard stream leads to a terminal, and how wide that is. */
#pragma once

#include <stdbool.h>

typedef enum StandardStream {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
} StandardStream;

bool terminal_is_at(StandardStream stream);

/* Zero if there is no terminal, or it does not know its width. */
int terminal_columns_at(StandardStream stream);
