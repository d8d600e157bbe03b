#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/commit.h"
#include "os/real_path.h"

enum {
    CHUNK_SIZE = 1 << 16
};

int system_errno_of(int uv_error)
{
    return -uv_error;
}

const char *system_error_text(int number)
{
    return strerror(number);
}

bool system_names_device(const char *path)
{
    (void)path;
    return false;
}

const char *system_path(Arena *arena, const char *path)
{
    (void)arena;
    return path;
}

const char *system_path_from_root(Arena *arena, const char *path)
{
    return *path == '/' ? arena_string(arena, span_of(path))
                        : path_in(arena, path_absolute(arena, "."), path);
}

int64_t system_read_at(int descriptor, void *bytes, size_t size, int64_t offset)
{
    return pread(descriptor, bytes, size, offset);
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
