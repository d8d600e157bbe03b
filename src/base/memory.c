#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void (*end_process)(void);
static void (*advise_system)(void *block, size_t size);

void memory_when_exhausted(void (*end)(void))
{
    end_process = end;
}

void memory_exhausted(void)
{
    if (end_process)
        end_process();
    abort();
}

static void *checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        memory_exhausted();
    return checked(realloc(block, total ? total : 1));
}

void memory_release(void *address_of_pointer)
{
    void *block;
    memcpy(&block, address_of_pointer, sizeof block);
    free(block);
}

void memory_when_filling(void (*advise)(void *block, size_t size))
{
    advise_system = advise;
}

void memory_will_fill(void *block, size_t size)
{
    if (advise_system)
        advise_system(block, size);
}
