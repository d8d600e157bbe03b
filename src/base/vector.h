/* A growing array of any type. A zeroed one is empty and ready. Growth moves the items.
 *
 *     typedef VECTOR(Token) Tokens;
 *     CLEANUP(vector_deinit) Tokens tokens = {0};
 *     VECTOR_PUSH(&tokens, token);
 *     VECTOR_EACH (each, &tokens) use(*each);
 */
#pragma once

#include <stddef.h>

#define VECTOR(Type)     \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* These two take the address of any VECTOR. */
void vector_deinit(void *vector);
void vector_grow(void *vector, size_t item_size, size_t capacity);

#define VECTOR_RESERVE(vector, total) \
    ((total) > (vector)->capacity ? vector_grow(vector, sizeof *(vector)->items, total) : (void)0)

/* The pushed expression runs after the vector grows. It must not change the vector, nor read it
 * through a pointer taken earlier. */
#define VECTOR_PUSH(vector, ...)                  \
    (VECTOR_RESERVE(vector, (vector)->count + 1), \
     (void)((vector)->items[(vector)->count] = (__VA_ARGS__)), (void)(vector)->count++)

#define VECTOR_LAST(vector) (&(vector)->items[(vector)->count - 1])

#define VECTOR_EACH(item, vector)                                \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items; \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

/* Removes the items for which `condition` holds, and keeps the order of the rest. */
#define VECTOR_REMOVE_IF(item, vector, condition)         \
    do {                                                  \
        size_t item##_kept = 0;                           \
        VECTOR_EACH (item, vector)                        \
            if (!(condition))                             \
                (vector)->items[item##_kept++] = *(item); \
        (vector)->count = item##_kept;                    \
    } while (0)

#define VECTOR_SORT(vector, compare) \
    vector_sort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)

/* A stable sort: equal items keep their order. */
void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *));

int compare_u32(const void *a, const void *b);

/* What a comparison function returns for two numbers. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
