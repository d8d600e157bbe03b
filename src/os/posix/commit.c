/* run_despite_kills protects this step from kills, so it must allocate nothing. Its functions fail
 * with errno set. */
#include "os/commit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/posix/attributes.h"
#include "os/posix/extensions.h"
#include "os/system.h"

enum {
    PLAIN_FILE_MODE = 0666,
    PLAIN_FOLDER_MODE = 0777,
};

typedef struct CommitStep {
    Commit *commit;
    AttributeCopier copier;
} CommitStep;

static bool stage_by_link(const NewFile *file, AttributeCopier *copier)
{
    return file->has_own_descriptor &&
           attributes_copy(copier, file->destination.model, file->descriptor) &&
           link_unnamed(file->descriptor, file->staged);
}

/* A file that is to take another's mode is private until it does. */
static int create_staged(NewFile *file)
{
    struct stat model;
    bool has_model = lstat(file->destination.model, &model) == 0 && S_ISREG(model.st_mode);
    mode_t mode = has_model ? S_IRUSR | S_IWUSR : PLAIN_FILE_MODE;
    if (access(file->folder, F_OK) != 0) {
        file->made_folder = mkdir(file->folder, PLAIN_FOLDER_MODE) == 0;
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
    bool is_whole =
        new_file_copy_to(file, copy) && attributes_copy(copier, file->destination.model, copy);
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
    file->is_retired = exchange_files(file->staged, file->target);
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

static bool stage_and_place(Commit *commit, AttributeCopier *copier)
{
    for (size_t i = 0; i < commit->count; i++) {
        commit->current = &commit->files[i];
        if (!stage(&commit->files[i], copier))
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
        int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, PLAIN_FILE_MODE);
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
    CommitStep *step = argument;
    Commit *commit = step->commit;
    CLEANUP(descriptor_release) int lock = commit->lock ? take_lock(commit->lock) : 0;
    if (lock < 0)
        return errno;
    int failure = stage_and_place(commit, &step->copier) ? 0 : errno ? errno : EIO;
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

int system_commit(Commit *commit)
{
    CLEANUP(memory_release) CommitStep *step = memory_allocate(1, sizeof *step);
    step->commit = commit;
    int failure = run_despite_kills(replace_all, step);
    commit->refused_attribute = step->copier.refused;
    return failure;
}
