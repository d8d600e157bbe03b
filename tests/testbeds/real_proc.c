/* Preloaded under qemu, so that /proc says of an emulated process what it would on real hardware.
 *
 * qemu makes up a process's own /proc/ID/stat, with another start time than other processes read
 * there. The runtime and its debugger derive the names of their pipes from that time. To another
 * process, /proc/ID/exe is qemu itself, and /proc/ID/cmdline starts with qemu and the program. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The process that a path /proc/ID/NAME is about, or zero for any other path. */
static int process_of(const char *path, const char *name)
{
    char *end;
    if (strncmp(path, "/proc/", strlen("/proc/")) != 0)
        return 0;
    long id = strtol(path + strlen("/proc/"), &end, 10);
    return *end == '/' && strcmp(end + 1, name) == 0 ? (int)id : 0;
}

static int open_plainly(const char *path, int flags, int mode)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

/* Finds the program that qemu runs in another process, and how many bytes of the command line come
 * before the program's own arguments. */
static bool find_emulated(int id, char program[PATH_MAX], off_t *skipped)
{
    char path[64], words[2 * PATH_MAX] = {0};
    snprintf(path, sizeof path, "/proc/%d/cmdline", id);
    int file = id && id != getpid() ? open_plainly(path, O_RDONLY | O_CLOEXEC, 0) : -1;
    if (file < 0)
        return false;
    bool is_read = read(file, words, sizeof words - 2) > 0;
    close(file);
    if (!is_read || !strstr(words, "/qemu-aarch64"))
        return false;
    const char *given = words + strlen(words) + 1;
    *skipped = given + strlen(given) + 1 - words;
    return realpath(given, program);
}

static FILE *open_stream(const char *function, const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, function);
    char real[64];
    int id = process_of(path, "stat");
    snprintf(real, sizeof real, "/proc/%d/task/%d/stat", id, id);
    return next(id ? real : path, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    return open_stream("fopen", path, mode);
}

FILE *fopen64(const char *path, const char *mode)
{
    return open_stream("fopen64", path, mode);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int mode = va_arg(arguments, int);
    va_end(arguments);
    char program[PATH_MAX];
    off_t skipped;
    int file = open_plainly(path, flags, mode);
    if (find_emulated(process_of(path, "cmdline"), program, &skipped))
        lseek(file, skipped, SEEK_SET);
    return file;
}

ssize_t readlink(const char *path, char *target, size_t room)
{
    char program[PATH_MAX];
    off_t skipped;
    if (!find_emulated(process_of(path, "exe"), program, &skipped))
        return syscall(SYS_readlinkat, AT_FDCWD, path, target, room);
    size_t size = strnlen(program, room);
    memcpy(target, program, size);
    return (ssize_t)size;
}
