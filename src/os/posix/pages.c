#include "os/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include "os/posix/extensions.h"

enum {
    LEAST_POPULATED = 64 << 10,
    LEAST_HUGE = 16 << 20,
};

void pages_let_go(Span mapped)
{
    size_t before = (uintptr_t)mapped.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(mapped.data - before), mapped.size + before, MADV_DONTNEED);
}

void pages_claim(void *zeros, size_t size)
{
    pages_populate(zeros, size);
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < size; offset += page_size)
        ((volatile uint8_t *)zeros)[offset] = 0;
}

void pages_populate(void *block, size_t size)
{
    if (size < LEAST_POPULATED)
        return;
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    populate_pages((uint8_t *)block - before, size + before);
}

void pages_prefer_huge(void *block, size_t size)
{
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= LEAST_HUGE)
        advise_huge_pages((uint8_t *)block - before, size + before);
}
