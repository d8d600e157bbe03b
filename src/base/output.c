/* The writing half of base/file.h. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/replacement.h"
#include "base/stream.h"

#define OWN_DESCRIPTORS "/proc/self/fd/"

/* The temporary files that have a name. A thread writes one at a time. */
static _Atomic(const char *) named_temporaries[64];
static atomic_bool is_abandoning;

static void exchange_named(const char *before, const char *after)
{
    for (size_t i = 0; i < COUNT_OF(named_temporaries); i++) {
        const char *expected = before;
        if (atomic_compare_exchange_strong(&named_temporaries[i], &expected, after))
            break;
    }
}

void outputs_abandon(void)
{
    is_abandoning = true;
    for (size_t i = 0; i < COUNT_OF(named_temporaries); i++) {
        const char *temporary = named_temporaries[i];
        if (temporary)
            unlink(temporary);
    }
}

/* Another thread may be in outputs_abandon, and have missed the file or be reading its name. */
static void wait_if_abandoning(void)
{
    if (is_abandoning)
        outputs_abandon();
    while (is_abandoning)
        pause();
}

/* Processes in different containers may share both a folder and an id, so the name is random. */
static const char *temporary_in(Arena *arena, const char *folder)
{
    static atomic_uint_least64_t count;
    uint64_t number;
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) != sizeof number)
        number = (uint64_t)getpid() << 32 | count++;
    return arena_format(arena, "%s/.ilk-%016" PRIx64 ".tmp", folder, number);
}

/* The new file takes the mode of an existing one, and its place beyond any symbolic link. */
static Replacement plan(Arena *arena, const char *path, const struct stat *existing)
{
    Replacement file = {.path = arena_string(arena, span_of(path)), .mode = DEFFILEMODE};
    file.target = file.path;
    if (existing) {
        file.target = path_absolute(arena, path);
        file.mode = existing->st_mode & ACCESSPERMS;
    }
    file.folder = path_folder(arena, file.target);
    file.temporary = temporary_in(arena, file.folder);
    return file;
}

static int open_unnamed(const Replacement *file)
{
    return open(file->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, file->mode);
}

static int open_named(const char *path, mode_t mode)
{
    exchange_named(NULL, path);
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    wait_if_abandoning();
    return descriptor;
}

static void remove_named(const char *path)
{
    unlink(path);
    exchange_named(path, NULL);
    wait_if_abandoning();
}

static int open_temporary(Output *output, const struct stat *existing)
{
    Replacements *all = output->replacements = ARENA_NEW(&output->arena, Replacements, 1);
    all->main = plan(&output->arena, output->path, existing);
    output->temporary = all->main.temporary;
    int descriptor = file_exists(OWN_DESCRIPTORS) ? open_unnamed(&all->main) : -1;
    if (descriptor < 0)
        return open_named(output->temporary, all->main.mode);
    snprintf(all->unnamed, sizeof all->unnamed, OWN_DESCRIPTORS "%d", descriptor);
    return descriptor;
}

bool output_init(Output *output, const char *path, Error *error)
{
    *output = (Output){0};
    if (path && strcmp(path, STANDARD_STREAM) == 0)
        path = NULL;
    output->path = arena_string(&output->arena, span_of(path ? path : "standard output"));
    struct stat status;
    int descriptor;
    if (!path)
        descriptor = dup(STDOUT_FILENO);
    else if (stat(path, &status) != 0)
        descriptor = open_temporary(output, NULL);
    else if (S_ISREG(status.st_mode))
        descriptor = open_temporary(output, &status);
    else
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_failure(error, "write", output->path);
    output->descriptor = descriptor;
    return true;
}

void output_deinit(Output *output)
{
    stream_close(&output->descriptor);
    Replacements *all = output->replacements;
    if (all) {
        if (!*all->unnamed)
            remove_named(output->temporary);
        stream_close(&all->spool);
        vector_deinit(&all->companions);
    }
    arena_deinit(&output->arena);
    *output = (Output){0};
}

bool output_write(Output *output, Span bytes, Error *error)
{
    return stream_write(output->descriptor, bytes) || file_failure(error, "write", output->path);
}

/* It is never given a name, so it can do without one on any file system. */
static int open_spool(Output *output)
{
    const Replacement *main_file = &output->replacements->main;
    int descriptor = open_unnamed(main_file);
    if (descriptor >= 0)
        return descriptor;
    const char *path = temporary_in(&output->arena, main_file->folder);
    descriptor = open_named(path, S_IRUSR | S_IWUSR);
    int failure = errno;
    remove_named(path);
    errno = failure;
    return descriptor;
}

static bool add_to_spool(Output *output, Replacement *file, Span bytes)
{
    Replacements *all = output->replacements;
    if (!all->spool)
        all->spool = open_spool(output);
    file->start = all->companions.count ? VECTOR_LAST(&all->companions)->end : 0;
    file->end = file->start + (off_t)bytes.size;
    return all->spool >= 0 && stream_write(all->spool, bytes);
}

void output_attach(Output *output, const char *path, AtLink at_link, Span bytes)
{
    Replacements *all = output->replacements;
    if (all->failure)
        return;
    struct stat status;
    bool exists = (at_link == LINK_IS_FOLLOWED ? stat : lstat)(path, &status) == 0 &&
                  !S_ISLNK(status.st_mode);
    Replacement file = plan(&output->arena, path, exists ? &status : NULL);
    all->failed_path = file.path;
    const char *folder =
        arena_string(&output->arena, span_make(path, span_find_last(span_of(path), '/')));
    if (at_link == LINK_IS_REPLACED && file_is_link(folder))
        all->failure = ENOTDIR;
    else if (exists && !S_ISREG(status.st_mode))
        all->failure = S_ISDIR(status.st_mode) ? EISDIR : EEXIST;
    else if (!add_to_spool(output, &file, bytes))
        all->failure = errno;
    VECTOR_PUSH(&all->companions, file);
}

/* A file system across a network may say only at a close that it is full. Any close will do. */
static bool flush(const Output *output)
{
    int copy = fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0;
}

bool output_commit(Output *output, Error *error)
{
    Replacements *all = output->replacements;
    if (!flush(output))
        return file_failure(error, "write", output->path);
    if (!all)
        return true;
    if (!all->failure)
        replacements_commit(all);
    errno = all->failure;
    return !all->failure || file_failure(error, "write", all->failed_path);
}

bool file_write(const char *path, Span bytes, Error *error)
{
    CLEANUP(output_deinit) Output output = {0};
    return output_init(&output, path, error) && output_write(&output, bytes, error) &&
           output_commit(&output, error);
}
