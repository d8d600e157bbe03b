/* A Windows process has one line of arguments, which the C library's rules split into words. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

/* Gives the words, of which the first is the program, up to a null. */
const char **command_line_split(Arena *arena, const char *line);

/* The reverse. `words` ends in a null. */
void command_line_join(Buffer *line, const char *const *words);
