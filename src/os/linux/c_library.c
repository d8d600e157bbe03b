#include "os/linux/c_library.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/macros.h"
#include "os/posix/extensions.h"

enum {
    CLOSE_RANGE = 436, /* The system call's number on every processor, since Linux 5.9. */
    MOST_DESCRIPTORS = 1 << 16,
    HEAP_RESERVE = 64 << 20, /* glibc reserves this for each heap, and makes one for each thread. */
    MOST_HEAPS_SETTING = -8, /* M_ARENA_MAX */
};

/* Null with musl, which has one heap. */
__attribute__((weak)) int mallopt(int setting, int value);

void limit_heaps(size_t reserve)
{
    if (mallopt)
        mallopt(MOST_HEAPS_SETTING, (int)MINIMUM(MAXIMUM(reserve / HEAP_RESERVE, 1), INT_MAX));
}

void close_from(int descriptor)
{
    struct rlimit limit;
    if (syscall(CLOSE_RANGE, descriptor, ~0U, 0) == 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    for (; (rlim_t)descriptor < MINIMUM(limit.rlim_cur, MOST_DESCRIPTORS); descriptor++)
        close(descriptor);
}
