#include "base/memory.h"

#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    /* The C library reserves 64 MB of addresses for each of its heaps, and would make one for each
     * thread. This leaves seven eighths of a limit for what is really used. */
    ROOM_FOR_A_HEAP = 8 * 64 << 20
};

static void (*end_process)(void);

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

size_t memory_limit(void)
{
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? limit.rlim_cur : SIZE_MAX;
}

void memory_fit_limit(void)
{
    size_t heaps = memory_limit() / ROOM_FOR_A_HEAP;
    if (heaps < INT_MAX)
        mallopt(M_ARENA_MAX, heaps ? (int)heaps : 1);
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
    return checked(reallocarray(block, count ? count : 1, size ? size : 1));
}

void memory_release(void *address_of_pointer)
{
    void *block;
    memcpy(&block, address_of_pointer, sizeof block);
    free(block);
}
