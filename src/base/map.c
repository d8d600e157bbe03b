#include "base/map.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"

void map_deinit(Map *map)
{
    free(map->entries);
    arena_deinit(&map->keys);
    *map = (Map){0};
}

void map_clear(Map *map)
{
    enum {
        LARGEST_KEPT = 64
    };
    if (map->capacity > LARGEST_KEPT) {
        map_deinit(map);
    } else if (map->count) {
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
        arena_clear(&map->keys);
        map->count = 0;
    }
}

static uint32_t hash_of(Span key)
{
    return key.size ? (uint32_t)XXH3_64bits(key.data, key.size) : 0;
}

/* The entry that holds the key, or the free one where it belongs. */
static MapEntry *probe(const Map *map, Span key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && span_equal(span_make(entry->key, entry->key_size), key)))
            return entry;
    }
}

static bool is_crowded(size_t count, size_t capacity)
{
    return count * 3 >= capacity * 2;
}

void map_reserve(Map *map, size_t count)
{
    size_t capacity = MAXIMUM(map->capacity, 16);
    while (is_crowded(count, capacity))
        capacity *= 2;
    if (capacity == map->capacity)
        return;
    /* Cleared by writing: a fresh page that is read first would fault twice. */
    MapEntry *entries =
        memset(memory_resize(NULL, capacity, sizeof *entries), 0, capacity * sizeof *entries);
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->entries[i].key)
            continue;
        size_t slot = map->entries[i].hash & (capacity - 1);
        while (entries[slot].key)
            slot = (slot + 1) & (capacity - 1);
        entries[slot] = map->entries[i];
    }
    free(map->entries);
    map->entries = entries;
    map->capacity = capacity;
}

MapEntry *map_insert(Map *map, Span key)
{
    if (is_crowded(map->count, map->capacity))
        map_reserve(map, map->count);
    uint32_t hash = hash_of(key);
    MapEntry *entry = probe(map, key, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_copy(&map->keys, key).data, (uint32_t)key.size, hash, {0}};
        map->count++;
    }
    return entry;
}

uint64_t map_get(const Map *map, Span key)
{
    return map->count ? probe(map, key, hash_of(key))->value : 0;
}

void *map_get_pointer(const Map *map, Span key)
{
    return map->count ? probe(map, key, hash_of(key))->pointer : NULL;
}
