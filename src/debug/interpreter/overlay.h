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
    VECTOR(struct Overlay *) below; /* All the overlays beneath, the nearest first. */
    uint64_t heap_address;
    Buffer heap;
    Map pages; /* For the address of each page that was changed, its bytes. */
    Map names; /* The addresses of what is made only once, such as a static field or a literal. */
    Arena arena;
    bool changes_program; /* This overlay or a lower one has changed a process page. */
} Overlay;

/* Ready for use when zeroed, once `target` is set. */
typedef struct Memory {
    Target *target;
    Map pages; /* A cache of the pages read from the process. */
    Arena arena;
    uint8_t *stack;
    VECTOR(Overlay *) overlays;
    Overlay *overlay; /* The overlay in use. */
} Memory;

void memory_deinit(Memory *memory);

/* An overlay lasts as long as its Memory, unless it is discarded. Discard an overlay only if no
 * other lies on top of it. */
Overlay *overlay_create(Memory *memory);
void overlay_discard(Overlay *overlay);

/* Makes the contents of `lower` visible through `overlay`. */
void overlay_put_on(Overlay *overlay, Overlay *lower);

/* The address that was noted under a key, in the overlay or below it; or zero. */
uint64_t overlay_find(const Overlay *overlay, Span key);

/* The address of so many zeroed bytes; or zero if the heap is full. */
uint64_t overlay_allocate(Overlay *overlay, uint64_t size);

/* The contiguous bytes from an address onwards; empty if the address is invalid. They are valid
 * until the next allocation. With `to_change`, the caller may write to them. */
Span memory_at(Memory *memory, uint64_t address, bool to_change);
