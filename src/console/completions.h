/* What the Tab key offers at the prompt. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

/* The words that could end a line, each of which starts with the line's last `typed` bytes. A
 * zeroed one is empty and ready. */
typedef struct Completions {
    VECTOR(Span) words;
    size_t typed;
    Arena arena;
} Completions;

typedef void Completer(void *context, Span line, Completions *completions);

void completions_deinit(Completions *completions);

/* Sorts the words, and returns the text that they all have in common after the typed part. */
Span completions_shared_rest(Completions *completions);

void completions_print(const Completions *completions);
