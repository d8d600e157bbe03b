#include "console/completions.h"

#include "console/output.h"

enum {
    MOST_LISTED_WORDS = 100
};

void completions_deinit(Completions *completions)
{
    vector_deinit(&completions->words);
    arena_deinit(&completions->arena);
}

static int compare_words(const void *a, const void *b)
{
    return span_compare(*(const Span *)a, *(const Span *)b);
}

Span completions_shared_rest(Completions *completions)
{
    if (!completions->words.count)
        return (Span){0};
    VECTOR_SORT(&completions->words, compare_words);
    Span shared = completions->words.items[0];
    while (!span_starts_with(*VECTOR_LAST(&completions->words), shared))
        shared.size--;
    return span_skip(shared, completions->typed);
}

void completions_print(const Completions *completions)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    for (size_t i = 0; i < MINIMUM(completions->words.count, MOST_LISTED_WORDS); i++)
        line_format(&line, "%s%.*s", i ? "  " : "", SPAN_ARGS(completions->words.items[i]));
    line_format(&line, "%s", completions->words.count > MOST_LISTED_WORDS ? "  ..." : "");
    line_print(&line);
}
