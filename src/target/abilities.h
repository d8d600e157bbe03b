/* What a target can do, beyond listing threads and frames and reading values, which every target
 * can. The debugger asks before it does any of these, and never tests which kind of target it has.
 */
#pragma once

#include "base/error.h"

typedef enum Ability {
    ABILITY_RUN,     /* Continue, and take signals. */
    ABILITY_STEP,    /* Run to the next line or instruction. */
    ABILITY_CALL,    /* Run the program's code for an expression. */
    ABILITY_WRITE,   /* Change a variable, or the next statement. */
    ABILITY_REWRITE, /* ReJIT a method, for exact frames or without optimisation. */
    ABILITY_COUNT,
} Ability;

#define ALL_ABILITIES ((1u << ABILITY_COUNT) - 1)

typedef struct Abilities {
    unsigned set;           /* Has the bit `1 << ability` for each. */
    const char *limitation; /* Why any are missing, as a clause for the user. */
} Abilities;

/* Fails, with a message for the user, if the ability is missing. */
MUST_CHECK bool abilities_require(Abilities abilities, Ability ability, Error *error);
