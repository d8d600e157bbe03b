#include "sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "harness.h"
#include "os/system.h"

enum {
    OPEN_FOLDERS = 8
};

static struct {
    const char *fixtures;
    char scratch[sizeof "/dev/shm/ilk-fuzz-XXXXXX"];
    bool is_entered;
    int first_free_descriptor;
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

static int first_free_descriptor(void)
{
    CLEANUP(descriptor_release) int descriptor = dup(STDERR_FILENO);
    return descriptor;
}

void sandbox_enter(void)
{
    sandbox.first_free_descriptor = first_free_descriptor();
    sandbox.is_entered = true;
}

void sandbox_leave(void)
{
    sandbox.is_entered = false;
    if (first_free_descriptor() > sandbox.first_free_descriptor)
        finding("a descriptor was left open");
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

/* Not file_write, whose care for an earlier file would cost more than many a run. */
const char *scratch_write(const char *name, Span bytes)
{
    const char *path = scratch_path(name);
    CLEANUP(descriptor_release)
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    if (file < 0 || !descriptor_write(file, bytes))
        finding("cannot write %s: %s", path, strerror(errno));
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

static bool may_write(const char *path)
{
    return !sandbox.is_entered || lies_in(sandbox.scratch, path) || strcmp(path, "/dev/null") == 0;
}

static bool may_read(const char *path)
{
    if (may_write(path) || lies_in(sandbox.fixtures, path))
        return true;
    errno = ENOENT;
    return false;
}

static void check_write(const char *path)
{
    if (!may_write(path))
        finding("a write to %s, which is outside the output folder", path);
}

static bool may_open(const char *path, int flags)
{
    if (flags & O_CREAT || (flags & O_ACCMODE) != O_RDONLY)
        check_write(path);
    return may_read(path);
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
    return may_open(path, flags) ? __real_open(path, flags, mode) : -1;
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

/* The same through libuv. The empty path stands in for one that is refused: no file has it, and
 * libuv then fills in the request as for any other failure. */

WRAPS(uv_fs_open);
int __wrap_uv_fs_open(uv_loop_t *loop, uv_fs_t *request, const char *path, int flags, int mode,
                      uv_fs_cb done)
{
    return __real_uv_fs_open(loop, request, may_open(path, flags) ? path : "", flags, mode, done);
}

WRAPS(uv_fs_scandir);
int __wrap_uv_fs_scandir(uv_loop_t *loop, uv_fs_t *request, const char *path, int flags,
                         uv_fs_cb done)
{
    return __real_uv_fs_scandir(loop, request, may_read(path) ? path : "", flags, done);
}

WRAPS(uv_fs_mkdir);
int __wrap_uv_fs_mkdir(uv_loop_t *loop, uv_fs_t *request, const char *path, int mode, uv_fs_cb done)
{
    check_write(path);
    return __real_uv_fs_mkdir(loop, request, path, mode, done);
}

/* A launch makes a temporary folder by design, so that is refused and is no finding. */
WRAPS(uv_fs_mkdtemp);
int __wrap_uv_fs_mkdtemp(uv_loop_t *loop, uv_fs_t *request, const char *pattern, uv_fs_cb done)
{
    return __real_uv_fs_mkdtemp(loop, request, may_write(pattern) ? pattern : "", done);
}

/* Other processes, and what is made to talk to them. */

static bool refuses(void)
{
    if (sandbox.is_entered)
        errno = EPERM;
    return sandbox.is_entered;
}

WRAPS(fork);
pid_t __wrap_fork(void)
{
    return refuses() ? -1 : __real_fork();
}

WRAPS(posix_spawn);
int __wrap_posix_spawn(pid_t *id, const char *path, const posix_spawn_file_actions_t *files,
                       const posix_spawnattr_t *attributes, char *const *arguments,
                       char *const *environment)
{
    return refuses() ? EPERM
                     : __real_posix_spawn(id, path, files, attributes, arguments, environment);
}

WRAPS(clone);
int __wrap_clone(int (*start)(void *), void *stack, int flags, void *argument, ...)
{
    return refuses() ? -1 : __real_clone(start, stack, flags, argument);
}

WRAPS(kill);
int __wrap_kill(pid_t process, int number)
{
    return refuses() ? -1 : __real_kill(process, number);
}

WRAPS(socket);
int __wrap_socket(int domain, int type, int protocol)
{
    return refuses() ? -1 : __real_socket(domain, type, protocol);
}

WRAPS(mkdtemp);
char *__wrap_mkdtemp(char *pattern)
{
    return !lies_in(sandbox.scratch, pattern) && refuses() ? NULL : __real_mkdtemp(pattern);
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
