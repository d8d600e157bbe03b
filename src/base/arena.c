#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    FIRST_BLOCK_SIZE = 4096,
#ifdef ILK_FUZZ
    /* Each allocation gets its own block, so that the sanitizer catches overruns. */
    LARGEST_BLOCK_SIZE = 0,
#else
    LARGEST_BLOCK_SIZE = 1 << 20,
#endif
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size;
    uint8_t bytes[];
} ArenaBlock;

void arena_deinit(Arena *arena)
{
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

void arena_clear(Arena *arena)
{
    ArenaBlock *block = arena->blocks;
    if (!block || block->next) {
        arena_deinit(arena);
        return;
    }
    memset(block->bytes, 0, block->size - arena->available);
    *arena = (Arena){.blocks = block, .free = block->bytes, .available = block->size};
}

static void add_block(Arena *arena, size_t needed)
{
    size_t size = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK_SIZE;
    size = MAXIMUM(MINIMUM(size, (size_t)LARGEST_BLOCK_SIZE), needed);
    ArenaBlock *block = memory_allocate(1, sizeof *block + size);
    if (size <= LARGEST_BLOCK_SIZE)
        memory_will_fill(block->bytes, size);
    block->next = arena->blocks;
    block->size = size;
    *arena = (Arena){.blocks = block, .free = block->bytes, .available = size};
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        memory_exhausted();
    total = ALIGN_UP(total, (size_t)ARENA_ALIGNMENT);
    if (total > arena->available || !arena->blocks)
        add_block(arena, total);
    void *result = arena->free;
    arena->free += total;
    arena->available -= total;
    return result;
}

Span arena_copy(Arena *arena, Span bytes)
{
    uint8_t *copy = arena_allocate(arena, bytes.size + 1, 1);
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    return span_make(copy, bytes.size);
}

const char *arena_string(Arena *arena, Span text)
{
    return (const char *)arena_copy(arena, text).data;
}

const char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_allocate(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
