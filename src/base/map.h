/* A hash table from bytes to a number or a pointer. A zeroed Map is empty and ready. It copies its
 * keys, and no single one is ever removed. Any number of threads may read it while none writes. */
#pragma once

#include "base/arena.h"

typedef struct MapEntry {
    const uint8_t *key; /* Stays where it is until the map is released. */
    uint32_t key_size;
    uint32_t hash;
    union {
        uint64_t value;
        void *pointer;
    };
} MapEntry;

typedef struct Map {
    MapEntry *entries; /* In the order of their insertion. */
    size_t count;
    /* The hash index into `entries`. Slots are small, for the cache's sake. Zero is a free slot. */
    uint32_t *slots;
    size_t slot_count;
    Arena keys;
} Map;

void map_deinit(Map *map);

/* Removes every key. A small map keeps its memory. */
void map_clear(Map *map);

/* Makes room for this many keys, which saves growing step by step. */
void map_reserve(Map *map, size_t count);

/* Prefetches the key's slot. In a large map, that cache miss is most of the cost of a lookup. */
void map_prefetch(const Map *map, Span key);

/* Finds the key's entry, or adds one with the value 0. The entry moves at the next insertion. */
MapEntry *map_insert(Map *map, Span key);

/* The key's value, or 0 if it has none. */
uint64_t map_get(const Map *map, Span key);

/* The same for a map that holds pointers. */
void *map_get_pointer(const Map *map, Span key);

static inline void map_put(Map *map, Span key, uint64_t value)
{
    map_insert(map, key)->value = value;
}

/* A variable's own bytes as a key. Its type must have no padding. */
#define MAP_KEY(variable) span_make(&(variable), sizeof(variable))
