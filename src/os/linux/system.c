#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16
};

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
        descriptor_release(&lock);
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

void descriptor_release(int *descriptor)
{
    if (*descriptor > 0)
        close(*descriptor);
    *descriptor = -1;
}

bool descriptor_read(int descriptor, Buffer *bytes)
{
    uint8_t *room = buffer_extend(bytes, CHUNK_SIZE);
    ssize_t size;
    do
        size = read(descriptor, room, CHUNK_SIZE);
    while (size < 0 && errno == EINTR);
    bytes->size -= CHUNK_SIZE - (size_t)MAXIMUM(size, 0);
    if (!size)
        errno = 0;
    return size > 0;
}

bool descriptor_write(int descriptor, Span bytes)
{
    while (bytes.size) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = span_skip(bytes, (size_t)MAXIMUM(written, 0));
    }
    return true;
}

void system_spread_thread(uv_thread_t thread)
{
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}
