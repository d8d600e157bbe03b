/* An intrusive singly linked list, in insertion order, of items that have a `next` field. The list
 * owns nothing, and the items never move. A zeroed list is empty and ready. */
#pragma once

#include <stdint.h>

#define LIST(Type)          \
    struct {                \
        Type *first, *last; \
        uint32_t count;     \
    }

/* `item` is evaluated more than once, so it must be a plain variable. */
#define LIST_APPEND(list, item)                                                              \
    (*((list)->last ? &(list)->last->next : &(list)->first) = (item), (list)->last = (item), \
     (void)(list)->count++)

#define LIST_EACH(item, list) \
    for (__typeof__(*(list)->first) *(item) = (list)->first; (item); (item) = (item)->next)

/* Removes the items for which `condition` holds, and keeps the order of the rest. */
#define LIST_REMOVE_IF(item, list, condition)    \
    do {                                         \
        __typeof__(*(list)) item##_kept = {0};   \
        LIST_EACH (item, list)                   \
            if (!(condition))                    \
                LIST_APPEND(&item##_kept, item); \
        if (item##_kept.last)                    \
            item##_kept.last->next = NULL;       \
        *(list) = item##_kept;                   \
    } while (0)
