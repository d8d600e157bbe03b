#include "debug/interpreter/overlay.h"

#include <stdlib.h>

#include "base/memory.h"
#include "target/memory.h"

enum {
    PAGE_BYTES = 4096,
    HEAP_ALIGNMENT = 16,
};

void memory_deinit(Memory *memory)
{
    VECTOR_EACH (overlay, &memory->overlays)
        overlay_discard(*overlay);
    vector_deinit(&memory->overlays);
    map_deinit(&memory->pages);
    arena_deinit(&memory->arena);
    free(memory->stack);
}

Overlay *overlay_create(Memory *memory)
{
    if (!memory->stack)
        memory->stack = memory_allocate(OVERLAY_STACK_SIZE, 1);
    Overlay *overlay = ARENA_NEW(&memory->arena, Overlay, 1);
    overlay->heap_address = HEAPS_ADDRESS + memory->overlays.count * 2 * OVERLAY_HEAP_LIMIT;
    buffer_fill(&overlay->heap, 0, HEAP_ALIGNMENT); /* Room for the first object's header. */
    VECTOR_PUSH(&memory->overlays, overlay);
    return overlay;
}

void overlay_discard(Overlay *overlay)
{
    vector_deinit(&overlay->below);
    buffer_deinit(&overlay->heap);
    map_deinit(&overlay->pages);
    map_deinit(&overlay->names);
    arena_deinit(&overlay->arena);
    *overlay = (Overlay){0};
}

void overlay_put_on(Overlay *overlay, Overlay *lower)
{
    VECTOR_PUSH(&overlay->below, lower);
    VECTOR_EACH (lowest, &lower->below)
        VECTOR_PUSH(&overlay->below, *lowest);
    overlay->changes_program |= lower->changes_program;
}

uint64_t overlay_find(const Overlay *overlay, Span key)
{
    uint64_t address = map_get(&overlay->names, key);
    for (size_t i = 0; !address && i < overlay->below.count; i++)
        address = map_get(&overlay->below.items[i]->names, key);
    return address;
}

uint64_t overlay_allocate(Overlay *overlay, uint64_t size)
{
    size_t start = overlay->heap.size;
    if (size >= OVERLAY_HEAP_LIMIT || start + size >= OVERLAY_HEAP_LIMIT)
        return 0;
    buffer_fill(&overlay->heap, 0, ALIGN_UP(MAXIMUM(size, 1), HEAP_ALIGNMENT));
    return overlay->heap_address + start;
}

static Span heap_from(const Overlay *overlay, uint64_t address)
{
    return span_skip(buffer_span(&overlay->heap), address - overlay->heap_address);
}

static Span changed_page(const Overlay *overlay, uint64_t page)
{
    const uint8_t *bytes = map_get_pointer(&overlay->pages, MAP_KEY(page));
    return span_make(bytes, bytes ? PAGE_BYTES : 0);
}

static Span process_page(Memory *memory, uint64_t page)
{
    const uint8_t *bytes = map_get_pointer(&memory->pages, MAP_KEY(page));
    CLEANUP(buffer_deinit) Buffer read = {0};
    if (!bytes && target_read_memory(memory->target, page, PAGE_BYTES, &read)) {
        bytes = arena_copy(&memory->arena, buffer_span(&read)).data;
        map_insert(&memory->pages, MAP_KEY(page))->pointer = (void *)bytes;
    }
    return span_make(bytes, bytes ? PAGE_BYTES : 0);
}

/* The last page of a heap may be short. */
static Span page_below(Memory *memory, uint64_t page)
{
    VECTOR_EACH (lower, &memory->overlay->below) {
        Span bytes = changed_page(*lower, page);
        bytes = bytes.size ? bytes : heap_from(*lower, page);
        if (bytes.size)
            return span_make(bytes.data, MINIMUM(bytes.size, PAGE_BYTES));
    }
    return address_is_in_process(page) ? process_page(memory, page) : (Span){0};
}

static Span copy_page(Overlay *overlay, uint64_t page, Span original)
{
    uint8_t *copy = arena_allocate(&overlay->arena, PAGE_BYTES, 1);
    map_insert(&overlay->pages, MAP_KEY(page))->pointer =
        memcpy(copy, original.data, original.size);
    overlay->changes_program |= address_is_in_process(page);
    return span_make(copy, PAGE_BYTES);
}

Span memory_at(Memory *memory, uint64_t address, bool to_change)
{
    Overlay *overlay = memory->overlay;
    if (address - STACK_ADDRESS < OVERLAY_STACK_SIZE)
        return span_skip(span_make(memory->stack, OVERLAY_STACK_SIZE), address - STACK_ADDRESS);
    if (address - overlay->heap_address < overlay->heap.size)
        return heap_from(overlay, address);
    uint64_t page = address - address % PAGE_BYTES;
    Span bytes = changed_page(overlay, page);
    if (!bytes.size) {
        bytes = page_below(memory, page);
        if (to_change && bytes.size)
            bytes = copy_page(overlay, page, bytes);
    }
    return span_skip(bytes, address - page);
}
