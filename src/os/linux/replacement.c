#include "os/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/file.h"
#include "os/held_signals.h"
#include "os/inputs.h"
#include "os/linux/attributes.h"
#include "os/linux/signal_masks.h"
#include "os/real_path.h"
#include "os/system.h"

typedef struct NewFile {
    Destination destination;
    const char *folder;
    const char *target;           /* The destination, beyond any link that is followed. */
    const char *staged, *retired; /* Hidden names beside it, for the new file and the old. */

    int descriptor;    /* The spool, or the file's own. */
    const char *alias; /* The path in /proc of a descriptor of its own. */
    off_t start, end;  /* Of its bytes there. */

    bool made_folder, is_staged, is_retired, is_placed;
} NewFile;

void replacement_deinit(Replacement *replacement)
{
    VECTOR_EACH (file, &replacement->files)
        if (file->alias)
            descriptor_release(&file->descriptor);
    descriptor_release(&replacement->spool);
    vector_deinit(&replacement->files);
    arena_deinit(&replacement->arena);
}

/* Gathering the files. */

/* Processes in different containers may share both a folder and an id, so names are random. */
static uint64_t unique_number(void)
{
    static atomic_uint_least64_t count;
    uint64_t number;
    bool is_random = getrandom(&number, sizeof number, GRND_NONBLOCK) == sizeof number;
    return is_random ? number : (uint64_t)getpid() << 32 | count++;
}

static const char *hidden_path(Arena *arena, const char *folder, uint64_t number, const char *kind)
{
    return arena_format(arena, "%s/.ilk-%016" PRIx64 ".%s", folder, number, kind);
}

static NewFile *add_file(Replacement *replacement, Destination destination)
{
    Arena *arena = &replacement->arena;
    NewFile file = {.destination = destination};
    const char *path = file.destination.path = arena_string(arena, span_of(destination.path));
    file.target = destination.replaces_link ? path : path_absolute(arena, path);
    file.destination.model =
        destination.model ? arena_string(arena, span_of(destination.model)) : file.target;
    file.folder = path_folder(arena, file.target);
    uint64_t number = unique_number();
    file.staged = hidden_path(arena, file.folder, number, "new");
    file.retired = hidden_path(arena, file.folder, number, "old");
    VECTOR_PUSH(&replacement->files, file);
    return VECTOR_LAST(&replacement->files);
}

/* Where the file system has no unnamed files, as NFS has none, the bytes wait in memory. */
static int open_unnamed(const char *folder)
{
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
    bool is_unsupported = descriptor < 0 && (errno == EOPNOTSUPP || errno == EISDIR);
    return is_unsupported ? memfd_create("ilk", MFD_CLOEXEC) : descriptor;
}

int replacement_add_stream(Replacement *replacement, Destination destination, Error *error)
{
    NewFile *file = add_file(replacement, destination);
    file->descriptor = open_unnamed(file->folder);
    if (file->descriptor < 0)
        file_failure(error, "write", destination.path);
    else
        file->alias = arena_format(&replacement->arena, "/proc/self/fd/%d", file->descriptor);
    return file->descriptor;
}

/* Sets errno if not. */
static bool is_place_for_file(const NewFile *file)
{
    struct stat status;
    if (file->destination.replaces_link && file_is_link(file->folder))
        errno = ENOTDIR;
    else if (lstat(file->target, &status) == 0 && !S_ISREG(status.st_mode) &&
             !S_ISLNK(status.st_mode))
        errno = S_ISDIR(status.st_mode) ? EISDIR : EEXIST;
    else
        return true;
    return false;
}

/* One descriptor serves them all, since an assembly may have thousands of resources. */
static bool add_to_spool(Replacement *replacement, NewFile *file, Span bytes)
{
    if (!replacement->spool)
        replacement->spool = open_unnamed(replacement->files.items[0].folder);
    if (replacement->spool < 0)
        return false;
    file->descriptor = replacement->spool;
    file->start = lseek(file->descriptor, 0, SEEK_CUR);
    file->end = file->start + (off_t)bytes.size;
    return descriptor_write(file->descriptor, bytes);
}

void replacement_add(Replacement *replacement, Destination destination, Span bytes)
{
    if (replacement->has_failed)
        return;
    NewFile *file = add_file(replacement, destination);
    if (!is_place_for_file(file) || !add_to_spool(replacement, file, bytes))
        replacement->has_failed = !file_failure(&replacement->failure, "write", destination.path);
}

/* The step that run_despite_kills protects from kills, and that must therefore allocate nothing.
 * Its functions fail with errno set. */

typedef struct Commit {
    NewFile *files;
    size_t count;
    const char *lock; /* Null for a single file, whose rename needs none. */
    AttributeCopier *copier;
    const NewFile *current; /* The file at which it failed, if it did. */
} Commit;

static bool stage_by_link(const NewFile *file, AttributeCopier *copier)
{
    return file->alias && attributes_copy(copier, file->destination.model, file->descriptor) &&
           linkat(AT_FDCWD, file->alias, AT_FDCWD, file->staged, AT_SYMLINK_FOLLOW) == 0;
}

/* A file that is to take another's mode is private until it does. */
static int create_staged(NewFile *file)
{
    struct stat model;
    bool has_model = lstat(file->destination.model, &model) == 0 && S_ISREG(model.st_mode);
    mode_t mode = has_model ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (access(file->folder, F_OK) != 0) {
        file->made_folder = mkdir(file->folder, ACCESSPERMS) == 0;
        if (!file->made_folder)
            return -1;
    }
    return open(file->staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool stage_by_copy(NewFile *file, AttributeCopier *copier)
{
    int copy = create_staged(file);
    file->is_staged = copy >= 0;
    if (!file->is_staged)
        return false;
    off_t next = file->start;
    while (next < file->end &&
           sendfile(copy, file->descriptor, &next, (size_t)(file->end - next)) > 0)
        continue;
    bool is_whole = next == file->end && attributes_copy(copier, file->destination.model, copy);
    return close(copy) == 0 && is_whole;
}

static bool stage(NewFile *file, AttributeCopier *copier)
{
    file->is_staged = stage_by_link(file, copier);
    return file->is_staged || stage_by_copy(file, copier);
}

/* Keeps the old file so that the replacement can be undone. A hard link is preferred, since readers
 * then never find the file missing. */
static bool retire(NewFile *file)
{
    file->is_retired = linkat(AT_FDCWD, file->target, AT_FDCWD, file->retired, 0) == 0 ||
                       (errno != ENOENT && rename(file->target, file->retired) == 0);
    return file->is_retired || errno == ENOENT;
}

/* A rename over a file makes ext4 and Btrfs write the new one out first. An exchange does not. */
static bool exchange(NewFile *file)
{
    file->is_retired = syscall(SYS_renameat2, AT_FDCWD, file->staged, AT_FDCWD, file->target,
                               RENAME_EXCHANGE) == 0;
    if (file->is_retired)
        file->retired = file->staged;
    return file->is_retired;
}

static bool place(NewFile *file, bool is_last)
{
    file->is_placed = (file->destination.is_derived && exchange(file)) ||
                      ((is_last || retire(file)) && rename(file->staged, file->target) == 0);
    return file->is_placed;
}

static bool stage_and_place(Commit *commit)
{
    for (size_t i = 0; i < commit->count; i++) {
        commit->current = &commit->files[i];
        if (!stage(&commit->files[i], commit->copier))
            return false;
    }
    for (size_t i = commit->count; i-- > 0;) {
        commit->current = &commit->files[i];
        if (!place(&commit->files[i], i == 0))
            return false;
    }
    return true;
}

/* If the old file cannot be put back, it stays under its hidden name. */
static void undo(const NewFile *file)
{
    if (file->is_staged && !file->is_placed)
        unlink(file->staged);
    if (file->is_retired && rename(file->retired, file->target) == 0)
        unlink(file->retired); /* A rename between two names of one file leaves both. */
    else if (file->is_placed && !file->is_retired)
        unlink(file->target);
    if (file->made_folder)
        rmdir(file->folder);
}

/* The holder removes the lock's file, so whoever waited for that file starts again. A file system
 * that has no locks goes without. */
static int take_lock(const char *path)
{
    for (;;) {
        int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
        struct stat held, named;
        if (lock < 0 || flock(lock, LOCK_EX) != 0 || fstat(lock, &held) != 0 ||
            (stat(path, &named) == 0 && named.st_ino == held.st_ino))
            return lock;
        close(lock);
    }
}

/* Gives an errno. */
static int replace_all(void *argument)
{
    Commit *commit = argument;
    CLEANUP(descriptor_release) int lock = commit->lock ? take_lock(commit->lock) : 0;
    if (lock < 0)
        return errno;
    int failure = stage_and_place(commit) ? 0 : errno ? errno : EIO;
    for (size_t i = commit->count; i-- > 0;) {
        if (failure)
            undo(&commit->files[i]);
        else if (commit->files[i].is_retired)
            unlink(commit->files[i].retired);
    }
    if (commit->lock)
        unlink(commit->lock);
    return failure;
}

/* Committing. */

static bool check_destination(const NewFile *file, const NewFile *first, Error *error)
{
    const Destination *destination = &file->destination;
    if (destination->replaces_link && file_is_link(destination->path))
        return true;
    if (file != first && strcmp(file->target, first->target) == 0)
        return FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                       "cannot write both %s and %s: they are one file", first->destination.path,
                       destination->path);
    return destination->may_be_input || inputs_check_output(destination->path, error);
}

/* App.dll and App.exe share a PDB, so the lock goes by the name without its extension. */
static const char *lock_for(Arena *arena, const NewFile *file)
{
    uint64_t number = fingerprint_of(path_stem(span_of(file->target)), 0).low;
    return hidden_path(arena, file->folder, number, "lock");
}

static bool explain(const Commit *commit, int failure, Error *error)
{
    const char *path = commit->current->destination.path, *lost = commit->copier->refused;
    errno = failure;
    return lost ? FAIL_AS(ERROR_SYSTEM, error,
                          "cannot replace %s and keep its %s: %s; remove the file first", path,
                          lost, strerror(failure))
                : file_failure(error, "write", path);
}

bool replacement_commit(Replacement *replacement, Error *error)
{
    NewFile *first = replacement->files.items;
    if (replacement->has_failed)
        return FAIL_AS(replacement->failure.code, error, "%s", replacement->failure.message);
    if (!first)
        return true;
    VECTOR_EACH (file, &replacement->files)
        if (!check_destination(file, first, error))
            return false;
    if (first->alias)
        first->end = lseek(first->descriptor, 0, SEEK_CUR);
    CLEANUP(memory_release) AttributeCopier *copier = memory_allocate(1, sizeof *copier);
    Commit commit = {first, replacement->files.count, .copier = copier, .current = first};
    commit.lock = commit.count > 1 ? lock_for(&replacement->arena, first) : NULL;
    int failure = run_despite_kills(replace_all, &commit);
    return !failure || explain(&commit, failure, error);
}
