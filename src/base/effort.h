/* A bound on work whose amount a hostile input decides. Rows, signatures and branches can refer to
 * each other so that each is small and sound, and yet following them all takes for ever.
 *
 * The unit is a byte that is read or written. Once the effort is spent, each loop that draws on it
 * gives up, and whoever set the bound throws the result away. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Effort {
    uint64_t spent, allowed;
} Effort;

enum {
    EFFORT_OF_STEP = 16,   /* Visiting an instruction, a row or the like. */
    EFFORT_OF_KEEPING = 4, /* A byte that stays in memory to the end. */
};

static inline bool effort_is_left(const Effort *effort)
{
    return effort->spent <= effort->allowed;
}

/* Both say whether to go on. */
static inline bool effort_spend(Effort *effort, uint64_t amount)
{
    effort->spent += amount;
    return effort_is_left(effort);
}

static inline bool effort_step(Effort *effort)
{
    return effort_spend(effort, EFFORT_OF_STEP);
}
