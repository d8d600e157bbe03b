#include "os/memory_limit.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

#include "os/posix/extensions.h"

size_t memory_limit(void)
{
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? limit.rlim_cur : SIZE_MAX;
}

/* This leaves seven eighths of a limit for what is really used. */
void memory_fit_limit(void)
{
    if (memory_limit() != SIZE_MAX)
        limit_heaps(memory_limit() / 8);
}
