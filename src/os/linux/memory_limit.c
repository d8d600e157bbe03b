#include "os/memory_limit.h"

#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum {
    /* glibc reserves 64 MB of addresses for each of its heaps, and would make one for each thread.
     * This leaves seven eighths of a limit for what is really used. */
    ROOM_FOR_A_HEAP = 8 * 64 << 20
};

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
