#include "base/map.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"

enum {
    FEWEST_SLOTS = 16,
    MOST_SLOTS_KEPT = 128,
};

void map_deinit(Map *map)
{
    free(map->entries);
    free(map->slots);
    arena_deinit(&map->keys);
    *map = (Map){0};
}

void map_clear(Map *map)
{
    if (map->slot_count > MOST_SLOTS_KEPT) {
        map_deinit(map);
    } else if (map->count) {
        memset(map->slots, 0, map->slot_count * sizeof *map->slots);
        arena_clear(&map->keys);
        map->count = 0;
    }
}

static uint32_t hash_of(Span key)
{
    return key.size ? (uint32_t)XXH3_64bits(key.data, key.size) : 0;
}

/* The low bits of a hash choose the slot. The slot stores an entry's number in those bits, and the
 * rest of the hash above them. */
static uint32_t low_bits(const Map *map, size_t value)
{
    return (uint32_t)(value & (map->slot_count - 1));
}

static uint32_t slot_for(const Map *map, uint32_t hash, size_t number)
{
    return hash - low_bits(map, hash) + (uint32_t)number;
}

static MapEntry *entry_at(const Map *map, const uint32_t *slot)
{
    return &map->entries[low_bits(map, *slot) - 1];
}

/* The slot that leads to the key, or the free one where it belongs. */
static uint32_t *probe(const Map *map, Span key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        uint32_t *slot = &map->slots[low_bits(map, i)];
        if (!*slot)
            return slot;
        const MapEntry *entry = entry_at(map, slot);
        if ((*slot ^ hash) < map->slot_count &&
            span_equal(span_make(entry->key, entry->key_size), key))
            return slot;
    }
}

static size_t most_entries(size_t slot_count)
{
    return slot_count - slot_count / 4;
}

void map_reserve(Map *map, size_t count)
{
    if (map->slot_count && count <= most_entries(map->slot_count))
        return;
    if (count > INT32_MAX)
        memory_exhausted();
    for (map->slot_count = FEWEST_SLOTS; most_entries(map->slot_count) < count;)
        map->slot_count *= 2;
    map->entries = memory_resize(map->entries, most_entries(map->slot_count), sizeof *map->entries);
    free(map->slots);
    /* Not calloc: a fresh page that is read before it is written would fault twice. */
    map->slots = memory_resize(NULL, map->slot_count, sizeof *map->slots);
    memory_will_fill(map->slots, map->slot_count * sizeof *map->slots);
    memset(map->slots, 0, map->slot_count * sizeof *map->slots);
    for (size_t number = 1; number <= map->count; number++) {
        uint32_t hash = map->entries[number - 1].hash, place = low_bits(map, hash);
        while (map->slots[place])
            place = low_bits(map, place + 1);
        map->slots[place] = slot_for(map, hash, number);
    }
}

void map_prefetch(const Map *map, Span key)
{
    if (map->slot_count)
        prefetch(&map->slots[low_bits(map, hash_of(key))]);
}

MapEntry *map_insert(Map *map, Span key)
{
    if (map->count == most_entries(map->slot_count))
        map_reserve(map, map->count + 1);
    uint32_t hash = hash_of(key), *slot = probe(map, key, hash);
    if (!*slot) {
        *slot = slot_for(map, hash, ++map->count);
        *entry_at(map, slot) =
            (MapEntry){arena_copy(&map->keys, key).data, (uint32_t)key.size, hash, {0}};
    }
    return entry_at(map, slot);
}

static const MapEntry *find(const Map *map, Span key)
{
    static const MapEntry absent;
    const uint32_t *slot = map->count ? probe(map, key, hash_of(key)) : NULL;
    return slot && *slot ? entry_at(map, slot) : &absent;
}

uint64_t map_get(const Map *map, Span key)
{
    return find(map, key)->value;
}

void *map_get_pointer(const Map *map, Span key)
{
    return find(map, key)->pointer;
}
