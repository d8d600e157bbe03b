/* A list of keys, which are hashes that stand for things in the text. The list keeps only enough of
 * each key's high bits to tell its things apart, and to take few new things for old ones. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"
#include "base/sort.h"

/* `keys` are in the list's order, with the values 0, 1, 2 and so on. Sorts them. */
void key_list_record(Buffer *output, SortItems *keys);

/* A zeroed KeyList is empty. */
typedef struct KeyList {
    uint32_t count;
    unsigned bits;
    Span packed;
    Map firsts; /* From a shortened key to its first position, counted from 1. */
} KeyList;

/* Borrows the cursor's bytes. A malformed list is empty. */
void key_list_init(KeyList *list, Cursor *input);
void key_list_deinit(KeyList *list);

/* The first position that has this key, counted from 1; or zero. */
uint32_t key_list_find(const KeyList *list, uint64_t key);

/* The first position that has the same key as `position`. */
uint32_t key_list_first_alike(const KeyList *list, uint32_t position);
