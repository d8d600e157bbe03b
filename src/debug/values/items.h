/* The items of an array, a span or a collection, read one at a time, so that the cost of a page
 * does not depend on the collection's size. Lists, dictionaries and sets are read from their
 * fields, which needs no call. Any other collection is read through its debugger attributes. */
#pragma once

#include "debug/values/context.h"

typedef enum ItemsKind {
    ITEMS_NONE,
    ITEMS_OF_ARRAY,
    ITEMS_OF_SPAN,
    ITEMS_INLINE,
    ITEMS_OF_ONE,
    ITEMS_OF_SET,
    ITEMS_OF_DICTIONARY,
    ITEMS_OF_EXPANDO, /* The members of an ExpandoObject. */
} ItemsKind;

/* Has no items when zeroed. */
typedef struct Items {
    ItemsKind kind;
    uint32_t count;
    Value source; /* The array, the hash table's entries, or else the first item. */
    ArrayShape shape;
    bool is_indexable; /* The collection's own indexer reaches them. */

    /* Removals have left gaps in the hash table, so each search resumes from the last item
     * found. */
    bool has_gaps;
    uint32_t next_index, next_entry;

    /* An ExpandoObject's names, and the address of the object that marks a removed member. */
    Value keys;
    uint64_t removed;
} Items;

typedef struct Item {
    Value value;
    Value key; /* Unavailable, except in a dictionary or an ExpandoObject. */
} Item;

/* Whether the collection has a Length rather than a Count, and no indexer that can be called. */
static inline bool items_are_like_a_span(const Items *items)
{
    return items->kind == ITEMS_OF_SPAN || items->kind == ITEMS_INLINE;
}

Items items_in_fields(Session *session, const Value *collection);

/* Also finds the items of a member that is marked RootHidden, in the value or its proxy. */
Items items_of(const Context *context, const Value *collection);

Item items_at(Session *session, Items *items, uint32_t index);

/* Appends `[3]`, or `[1, 2]`. */
void items_spell_index(Buffer *text, const Items *items, uint32_t index);

/* The constructor of the object that stands in for the value under DebuggerTypeProxy. Fails if
 * there is none. */
MUST_CHECK bool value_proxy_constructor(Session *session, const Value *value, Member *constructor);
