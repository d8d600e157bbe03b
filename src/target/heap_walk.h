/* Every object in the heap of a stopped process, unreachable ones included. */
#pragma once

#include "base/error.h"
#include "target/handles.h"

typedef struct HeapObject {
    uint64_t address, size;
    uint64_t method_table;
    bool may_be_locked; /* Its header has a thin lock or a sync block. */
} HeapObject;

/* Returns whether the walk is to go on. */
typedef bool HeapVisit(void *context, const HeapObject *object);

/* Fails if the heap cannot be walked, as during a garbage collection. */
MUST_CHECK bool target_walk_heap(Target *target, HeapVisit *visit, void *context, Error *error);
