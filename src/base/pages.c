#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

void pages_let_go(Span mapped)
{
    size_t before = (uintptr_t)mapped.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(mapped.data - before), mapped.size + before, MADV_DONTNEED);
}
