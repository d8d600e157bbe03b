/* Memory that is released all at once. A zeroed Arena is empty and ready. One thread at a time. */
#pragma once

#include "base/span.h"

typedef struct Arena {
    struct ArenaBlock *blocks;
    uint8_t *free;
    size_t available;
} Arena;

void arena_deinit(Arena *arena);

/* Frees every allocation. A small arena keeps its memory for reuse. */
void arena_clear(Arena *arena);

enum {
    ARENA_ALIGNMENT = 8
};

/* The result is zeroed. ARENA_NEW does not compile for a type that needs a stricter alignment. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count)                                \
    ((void)sizeof(char[_Alignof(Type) <= ARENA_ALIGNMENT ? 1 : -1]), \
     (Type *)arena_allocate(arena, count, sizeof(Type)))

/* A zero byte follows each copy, so text can also be used as a C string. */
Span arena_copy(Arena *arena, Span bytes);
const char *arena_string(Arena *arena, Span text);
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
