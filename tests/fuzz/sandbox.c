#include "sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

enum {
    OPEN_FOLDERS = 8
};

static struct {
    const char *fixtures;
    char scratch[sizeof "/dev/shm/ilk-fuzz-XXXXXX"];
    bool is_entered;
    Arena arena;
} sandbox = {.scratch = "/dev/shm/ilk-fuzz-XXXXXX"};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    return place->level ? remove(path) : 0;
}

static void empty_scratch(void)
{
    nftw(sandbox.scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
    rmdir(sandbox.scratch);
}

void sandbox_init(const char *fixtures)
{
    sandbox.fixtures = fixtures;
    if (!mkdtemp(sandbox.scratch))
        finding("cannot create %s: %s", sandbox.scratch, strerror(errno));
    atexit(remove_scratch);
    fprintf(stderr, "The scratch folder is %s\n", sandbox.scratch);
}

void sandbox_enter(void)
{
    sandbox.is_entered = true;
}

void sandbox_leave(void)
{
    sandbox.is_entered = false;
    empty_scratch();
    arena_deinit(&sandbox.arena);
}

Arena *sandbox_arena(void)
{
    return &sandbox.arena;
}

const char *scratch_path(const char *name)
{
    return arena_format(&sandbox.arena, "%s/%s", sandbox.scratch, name);
}

const char *scratch_write(const char *name, Span bytes)
{
    const char *path = scratch_path(name);
    Error error;
    if (!file_write(path, bytes, &error))
        finding("%s", error.message);
    return path;
}

/* Files. */

static bool lies_in(const char *folder, const char *path)
{
    Span rest = span_of(path);
    if (!span_take(&rest, span_of(folder)) || span_split(&rest, '/').size)
        return false;
    while (rest.size)
        if (span_is(span_split(&rest, '/'), ".."))
            return false;
    return true;
}

static bool may_read(const char *path)
{
    if (!sandbox.is_entered || lies_in(sandbox.scratch, path) || lies_in(sandbox.fixtures, path))
        return true;
    errno = ENOENT;
    return false;
}

static void check_write(const char *path)
{
    if (sandbox.is_entered && !lies_in(sandbox.scratch, path))
        finding("a write to %s, which is outside the output folder", path);
}

#define WRAPS(function) __typeof__(function) __real_##function, __wrap_##function

WRAPS(open);
int __wrap_open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (creates || (flags & O_ACCMODE) != O_RDONLY)
        check_write(path);
    return may_read(path) ? __real_open(path, flags, mode) : -1;
}

WRAPS(opendir);
DIR *__wrap_opendir(const char *path)
{
    return may_read(path) ? __real_opendir(path) : NULL;
}

WRAPS(mkdir);
int __wrap_mkdir(const char *path, mode_t mode)
{
    check_write(path);
    return __real_mkdir(path, mode);
}

/* Mappings. ASan does not know where in its last page a file ends. */

__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);

static size_t rest_of_page(size_t size)
{
    return ALIGN_UP(size, (size_t)getpagesize()) - size;
}

WRAPS(mmap);
void *__wrap_mmap(void *address, size_t size, int access, int flags, int descriptor, off_t offset)
{
    char *start = __real_mmap(address, size, access, flags, descriptor, offset);
    if (start != MAP_FAILED && descriptor >= 0 && __asan_poison_memory_region)
        __asan_poison_memory_region(start + size, rest_of_page(size));
    return start;
}

WRAPS(munmap);
int __wrap_munmap(void *start, size_t size)
{
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region((char *)start + size, rest_of_page(size));
    return __real_munmap(start, size);
}
