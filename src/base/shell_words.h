/* A line of arguments, split as a shell would: quotes and backslashes keep spaces in a word. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Returns a null-terminated array of words, or null on failure. */
const char **shell_words(Arena *arena, Span text, Error *error);
