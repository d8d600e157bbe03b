/* The arguments and locals of a method as its IL numbers them, with their names. */
#pragma once

#include "debug/modules/place.h"

/* A zeroed one is ready. */
typedef struct Slots {
    VECTOR(Span) arguments; /* `this` comes first, if there is one. */
    VECTOR(Span) locals;
    bool has_this;
    Cursor local_types; /* At the first of them, in their signature. */
    Arena *arena;
} Slots;

/* What has no name gets the one that IL text gives it: A_1, V_0. So does a local whose name an
 * earlier one has. Those names go into `arena`. */
void slots_init(Slots *slots, Place place, Arena *arena);
void slots_deinit(Slots *slots);
