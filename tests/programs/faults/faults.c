/* A library to preload, which makes one thing go wrong. FAULT says what, and FAULT_AT at which of
 * the calls that could suffer it. It writes "(fault)" to standard error once that has happened.
 *
 *     full      A call that changes the disk fails.
 *     kill      The process and its group get SIGKILL just before such a call.
 *     term      They get SIGTERM there.
 *     memory    An allocation fails. Only with WITH_ALLOCATOR, which a sanitizer does not allow.
 *     threads   No thread and no process can be started.
 *     cut       A file is emptied as soon as it is mapped.
 *
 * With FAULT_PLAIN_DISK set, the file system has no unnamed files and no hard links. With
 * FAULT_NO_PROCESS, no process can be started, whatever the fault. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static const char *fault = "";
static atomic_long calls_left;
static pid_t group;
static bool has_plain_disk;

__attribute__((constructor)) static void start(void)
{
    const char *call = getenv("FAULT_AT");
    calls_left = call ? atol(call) : 0;
    group = getpgrp();
    has_plain_disk = getenv("FAULT_PLAIN_DISK");
    fault = getenv("FAULT");
}

static bool strikes(const char *kind, int number)
{
    if (strcmp(fault, kind) != 0 || (--calls_left != 0 && strcmp(kind, "threads") != 0))
        return false;
    syscall(SYS_write, STDERR_FILENO, "(fault)\n", strlen("(fault)\n"));
    errno = number;
    return true;
}

static bool disk_fails(void)
{
    if (strikes("kill", 0))
        kill(-group, SIGKILL);
    if (strikes("term", 0))
        kill(-group, SIGTERM);
    return strikes("full", ENOSPC);
}

/* A kill may end a thread that holds the loader's lock, so these do without dlsym. */
#define ON_DISK(name, ...) (disk_fails() ? -1 : syscall(SYS_##name, __VA_ARGS__))

int open(const char *path, int flags, ...)
{
    bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (!is_unnamed && !(flags & O_CREAT))
        return syscall(SYS_open, path, flags);
    if (is_unnamed && has_plain_disk)
        return errno = EOPNOTSUPP, -1;
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return ON_DISK(open, path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size)
{
    return file == STDERR_FILENO ? syscall(SYS_write, file, bytes, size)
                                 : ON_DISK(write, file, bytes, size);
}

ssize_t sendfile(int to, int from, off_t *offset, size_t size)
{
    return ON_DISK(sendfile, to, from, offset, size);
}

int mkdir(const char *path, mode_t mode)
{
    return ON_DISK(mkdir, path, mode);
}

int linkat(int folder, const char *path, int new_folder, const char *new_path, int flags)
{
    if (has_plain_disk)
        return errno = EPERM, -1;
    return ON_DISK(linkat, folder, path, new_folder, new_path, flags);
}

int rename(const char *path, const char *new_path)
{
    return ON_DISK(rename, path, new_path);
}

#ifdef WITH_ALLOCATOR
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

void *malloc(size_t size)
{
    return strikes("memory", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return strikes("memory", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return strikes("memory", ENOMEM) ? NULL : __libc_realloc(block, size);
}
#endif

void *mmap(void *address, size_t size, int access, int flags, int file, off_t offset)
{
    if (strikes("memory", ENOMEM))
        return MAP_FAILED;
    void *mapped = (void *)syscall(SYS_mmap, address, size, access, flags, file, offset);
    char path[32];
    if (file >= 0 && strikes("cut", 0) && sprintf(path, "/proc/self/fd/%d", file))
        syscall(SYS_truncate, path, 0);
    return mapped;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *value)
{
    return strikes("threads", 0) ? EAGAIN : REAL(pthread_create)(thread, how, run, value);
}

int clone(int (*run)(void *), void *stack, int flags, void *value, ...)
{
    bool fails = getenv("FAULT_NO_PROCESS") || strikes("threads", EAGAIN);
    return fails ? -1 : REAL(clone)(run, stack, flags, value);
}
