/* The longest common subsequence of two lists, as `diff` finds it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"
#include "base/vector.h"

#define NO_PARTNER UINT32_MAX

/* Items are compared by a hash that stands for them. */
typedef VECTOR(uint64_t) ItemHashes;

/* For each item of a list, the index of the equal one in the other that it is paired with; or
 * NO_PARTNER. Can be released when zeroed. */
typedef struct Alignment {
    VECTOR(uint32_t) of_old, of_new;
} Alignment;

void alignment_init(Alignment *alignment, const ItemHashes *older, const ItemHashes *newer);
void alignment_deinit(Alignment *alignment);

/* Both accept an item that has no partner. */
void alignment_part_old(Alignment *alignment, uint32_t older);
void alignment_part_new(Alignment *alignment, uint32_t newer);
