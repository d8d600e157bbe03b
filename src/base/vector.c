#include "base/vector.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "base/memory.h"

/* Every VECTOR has this layout. It is copied in and out, which the aliasing rules allow. */
typedef VECTOR(void) AnyVector;

void vector_deinit(void *vector)
{
    memory_release(vector);
    memset(vector, 0, sizeof(AnyVector));
}

void vector_grow(void *vector, size_t item_size, size_t capacity)
{
    AnyVector any;
    memcpy(&any, vector, sizeof any);
    any.capacity = MAXIMUM(capacity, any.capacity * 2 + 8);
    any.items = memory_resize(any.items, any.capacity, item_size);
    memcpy(vector, &any, sizeof any);
}

static void merge_sort(uint8_t *items, uint8_t *spare, size_t count, size_t size,
                       int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    size_t half = count / 2;
    uint8_t *right = items + half * size, *end = items + count * size;
    merge_sort(items, spare, half, size, compare);
    merge_sort(right, spare, count - half, size, compare);
    if (compare(right - size, right) <= 0)
        return;

    memcpy(spare, items, half * size);
    for (uint8_t *left = spare; left < spare + half * size; items += size) {
        uint8_t **next = right < end && compare(right, left) < 0 ? &right : &left;
        memcpy(items, *next, size);
        *next += size;
    }
}

void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    CLEANUP(memory_release) uint8_t *spare = memory_resize(NULL, count / 2, item_size);
    merge_sort(items, spare, count, item_size, compare);
}

int compare_u32(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}
