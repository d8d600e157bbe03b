/* Sorting of numbers, in time that is linear in their count. */
#pragma once

#include <stdint.h>

#include "base/vector.h"

/* A number to sort by, and what it stands for. */
typedef struct SortItem {
    uint64_t key;
    uint32_t value;
} SortItem;

typedef VECTOR(SortItem) SortItems;

/* A stable sort, by rising key. */
void sort_by_key(SortItem *items, size_t count);
