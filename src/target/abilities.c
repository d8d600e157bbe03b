#include "target/abilities.h"

static const char *const actions[ABILITY_COUNT] = {
    [ABILITY_RUN] = "run the program",          [ABILITY_STEP] = "step",
    [ABILITY_CALL] = "call the program's code", [ABILITY_WRITE] = "change the program",
    [ABILITY_REWRITE] = "recompile a method",
};

bool abilities_require(Abilities abilities, Ability ability, Error *error)
{
    return (abilities.set & 1u << ability) ||
           FAIL(error, "cannot %s: %s", actions[ability], abilities.limitation);
}
