/* The arguments and locals of a method as its IL numbers them, with their names. */
#pragma once

#include "debug/modules/place.h"

/* Ready for use when zeroed. */
typedef struct Slots {
    VECTOR(Span) arguments; /* `this` comes first, if there is one. */
    VECTOR(Span) locals;
    bool has_this;
    Cursor local_types; /* At the first local's type in the signature. */
    Arena *arena;
} Slots;

/* An unnamed slot gets its name from IL text: A_1, V_0. So does a local whose name an earlier local
 * has. Those names are allocated in `arena`. */
void slots_init(Slots *slots, Place place, Arena *arena);
void slots_deinit(Slots *slots);
