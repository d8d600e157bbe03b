/* Only the full-screen view uses this. At the plain prompt, the console has a history of its own.
 */
#include "os/interactive/past_lines.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/vector.h"

typedef struct History {
    VECTOR(const char *) lines;
    Arena arena;
} History;

void past_lines_init(PastLines *past)
{
    *past = (PastLines){.history = memory_allocate(1, sizeof(History))};
}

void past_lines_deinit(PastLines *past)
{
    History *history = past->history;
    if (history) {
        vector_deinit(&history->lines);
        arena_deinit(&history->arena);
    }
    free(history);
    *past = (PastLines){0};
}

void past_lines_add(PastLines *past, const char *line)
{
    History *history = past->history;
    const char *last = past_lines_at(past, 1);
    if (*line && (!last || strcmp(line, last) != 0))
        VECTOR_PUSH(&history->lines, arena_string(&history->arena, span_of(line)));
}

const char *past_lines_at(const PastLines *past, size_t age)
{
    const History *history = past->history;
    return age && age <= history->lines.count ? history->lines.items[history->lines.count - age]
                                              : NULL;
}
