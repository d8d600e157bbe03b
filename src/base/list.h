/* A list of items that have a `next` field, in the order in which they were added. The items never
 * move, and the list owns nothing. A zeroed one is empty and ready. */
#pragma once

#include <stdint.h>

#define LIST(Type)          \
    struct {                \
        Type *first, *last; \
        uint32_t count;     \
    }

/* `item` is a variable. */
#define LIST_APPEND(list, item)                                                              \
    (*((list)->last ? &(list)->last->next : &(list)->first) = (item), (list)->last = (item), \
     (void)(list)->count++)

#define LIST_EACH(item, list) \
    for (__typeof__(*(list)->first) *(item) = (list)->first; (item); (item) = (item)->next)
