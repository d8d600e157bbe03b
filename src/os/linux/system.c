#include "os/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include "os/stream.h"

const char system_own_executable[] = "/proc/self/exe";

int system_errno_of(int uv_error)
{
    return -uv_error;
}

int system_duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_STREAM_COUNT);
}

int system_lock_folder(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX) != 0)
        stream_close(&lock);
    return lock;
}

const uint8_t *system_map(int descriptor, size_t size)
{
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return data == MAP_FAILED ? NULL : data;
}

void system_unmap(Span mapped)
{
    munmap((void *)mapped.data, mapped.size);
}

void system_copy_in_place(Span mapped)
{
    size_t size = mapped.size;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy != MAP_FAILED)
        mremap(memcpy(copy, mapped.data, size), size, size, MREMAP_FIXED | MREMAP_MAYMOVE,
               mapped.data);
}
