#include "os/pages.h"

#include <sys/mman.h>
#include <unistd.h>

void pages_let_go(Span mapped)
{
    size_t before = (uintptr_t)mapped.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(mapped.data - before), mapped.size + before, MADV_DONTNEED);
}

void pages_claim(void *zeros, size_t size)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < size; offset += page_size)
        ((volatile uint8_t *)zeros)[offset] = 0;
}
