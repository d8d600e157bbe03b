#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

#include "base/macros.h"
#include "base/memory.h"

enum {
    FEWEST_FOR_RADIX = 48,
    DIGITS = 256,
};

static void insertion_sort(SortItem *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        SortItem item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* The bits in which some keys differ; zero if the keys are in order already. */
static uint64_t unsorted_bits(const SortItem *items, size_t count)
{
    uint64_t differing = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
        is_sorted &= items[i - 1].key <= items[i].key;
    }
    return is_sorted ? 0 : differing;
}

/* Moves the items into order by the byte at `shift`, and gives the end of each byte's group. */
static void distribute(SortItem *items, SortItem *spare, size_t count, unsigned shift,
                       uint32_t ends[DIGITS])
{
    for (size_t i = 0; i < count; i++)
        ends[items[i].key >> shift & UINT8_MAX]++;
    for (uint32_t digit = 0, start = 0; digit < DIGITS; digit++) {
        uint32_t size = ends[digit];
        ends[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        spare[ends[items[i].key >> shift & UINT8_MAX]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

/* Each level takes the highest eight bits that differ, so there are at most eight levels. */
static void radix_sort(SortItem *items, SortItem *spare, size_t count)
{
    if (count < FEWEST_FOR_RADIX) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = unsorted_bits(items, count);
    if (!differing)
        return;
    uint32_t ends[DIGITS] = {0};
    distribute(items, spare, count, 56 - (unsigned)__builtin_clzll(differing | 0x80), ends);
    for (uint32_t digit = 0, start = 0; digit < DIGITS; start = ends[digit++])
        if (ends[digit] - start > 1)
            radix_sort(items + start, spare, ends[digit] - start);
}

void sort_by_key(SortItem *items, size_t count)
{
    CLEANUP(memory_release)
    SortItem *spare = count < FEWEST_FOR_RADIX ? NULL : memory_resize(NULL, count, sizeof *items);
    radix_sort(items, spare, count);
}
