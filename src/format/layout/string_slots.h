/* Keeps the tokens of string literals, which are their offsets in the #US heap. Each string of the
 * original is a slot, with a key and a size. Whatever lies between the slots is stored whole. */
#pragma once

#include "format/layout/duplicates.h"
#include "format/layout/key_list.h"
#include "format/layout/layout.h"
#include "format/layout/usage.h"
#include "format/metadata/builder.h"

/* Appends to the layout's keys, and adds the duplicates that it finds. */
void string_slots_record(Layout *layout, const Usage *usage, Duplicates *duplicates);

typedef struct StringSlots {
    Buffer *heap;
    KeyList keys;
    VECTOR(struct StringSlot) slots;
} StringSlots;

/* Gives the builder the original's heap, with zeros in each slot. Those that no string takes stay
 * so, and read as runs of empty entries. */
void string_slots_init(StringSlots *slots, Builder *builder, Cursor *keys, Span part,
                       Duplicates *duplicates);
void string_slots_deinit(StringSlots *slots);

/* Writes the string into its slot, and into those of its copies. Returns the offset, or zero if
 * there is no such slot. */
uint32_t string_slots_take(StringSlots *slots, Span units);
