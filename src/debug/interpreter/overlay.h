/* The memory that interpreted code sees: the stopped program's, under overlays.
 *
 * Each evaluation has an overlay of its own, with a heap for the objects that it makes and a copy
 * of each page that it changes. So one getter never sees what another has done. An evaluation on
 * the result of an earlier one has that one's overlay below its own. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "target/heap.h"

enum {
    OVERLAY_STACK_SIZE = 1 << 20,
    OVERLAY_HEAP_LIMIT = 1 << 28,
};

/* The interpreter's own memory has addresses that no processor gives to a process. */
#define STACK_ADDRESS (UINT64_C(0x40) << 56)
#define HANDLES_ADDRESS (UINT64_C(0x41) << 56)
#define HEAPS_ADDRESS (UINT64_C(0x42) << 56)

static inline bool address_is_in_process(uint64_t address)
{
    return address < STACK_ADDRESS;
}

typedef struct Overlay {
    VECTOR(struct Overlay *) below; /* The nearest first, with all of theirs. */
    uint64_t heap_address;
    Buffer heap;
    Map pages; /* For the address of each page that was changed, its bytes. */
    Map names; /* The addresses of what is made only once, such as a static field or a literal. */
    Arena arena;
    bool changes_program; /* It, or one below it, has changed a page of the process. */
} Overlay;

/* A zeroed one is ready once it has a process. */
typedef struct Memory {
    Target *target;
    Map pages; /* Those of the process that have been read. */
    Arena arena;
    uint8_t *stack;
    VECTOR(Overlay *) overlays;
    Overlay *overlay; /* The one in use. */
} Memory;

void memory_deinit(Memory *memory);

/* An overlay lasts as long as the memory, unless it is discarded, which nothing may lie above. */
Overlay *overlay_create(Memory *memory);
void overlay_discard(Overlay *overlay);

/* Makes all that another overlay holds visible through this one. */
void overlay_put_on(Overlay *overlay, Overlay *lower);

/* The address that was noted under a key, in the overlay or below it; or zero. */
uint64_t overlay_find(const Overlay *overlay, Span key);

/* The address of so many zeroed bytes; or zero if the heap is full. */
uint64_t overlay_allocate(Overlay *overlay, uint64_t size);

/* The bytes from an address onwards, as far as they lie together; empty if there are none. They are
 * valid until the next allocation. With `to_change`, the caller may write to them. */
Span memory_at(Memory *memory, uint64_t address, bool to_change);
