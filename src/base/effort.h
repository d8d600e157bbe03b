/* A work budget, which bounds the time that a hostile input can take. Rows, signatures and branches
 * can refer to each other so that each is small and valid, yet following them all never ends.
 *
 * The unit is one byte read or written. Once the budget is spent, every loop that draws on it
 * stops, and the code that set the budget discards the result. */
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

/* effort_spend and effort_step return false once the budget is spent. */
static inline bool effort_spend(Effort *effort, uint64_t amount)
{
    effort->spent += amount;
    return effort_is_left(effort);
}

static inline bool effort_step(Effort *effort)
{
    return effort_spend(effort, EFFORT_OF_STEP);
}
