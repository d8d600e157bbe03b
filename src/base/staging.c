#include "base/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/stream.h"

#define SCRATCH_PREFIX ".ilk-staging-"

enum {
    MOST_OPEN_FOLDERS = 8
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* What cannot be removed is left for the folder's next holder. */
static void remove_tree(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool staging_init(Staging *staging, const char *folder, Error *error)
{
    *staging = (Staging){.lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (staging->lock < 0 || flock(staging->lock, LOCK_EX) != 0)
        return file_failure(error, "lock", folder);
    staging->folder = arena_string(&staging->arena, span_of(folder));

    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(folder, &staging->arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_starts_with(path_name(span_of(*entry)), SPAN(SCRATCH_PREFIX)))
            remove_tree(*entry);
    return true;
}

void staging_deinit(Staging *staging)
{
    if (staging->scratch)
        remove_tree(staging->scratch);
    stream_close(&staging->lock);
    arena_deinit(&staging->arena);
}

/* The name is new each time, so that a dead holder's child cannot write into this one's files. */
static bool create_scratch(Staging *staging, Error *error)
{
    const char *pattern =
        arena_format(&staging->arena, "%s/" SCRATCH_PREFIX "XXXXXX", staging->folder);
    staging->scratch = mkdtemp((char *)pattern);
    return staging->scratch || file_failure(error, "write in the folder", staging->folder);
}

const char *staging_path(Staging *staging, const char *name, Error *error)
{
    if (!staging->scratch && !create_scratch(staging, error))
        return NULL;
    return arena_format(&staging->arena, "%s/%s", staging->scratch, name);
}

const char *staging_write(Staging *staging, const char *name, Span bytes, Error *error)
{
    const char *path = staging_path(staging, name, error);
    return path && file_write(path, bytes, error) ? path : NULL;
}

/* Only root may give a file away, so for others it stays their own. */
static bool take_after(int file, const char *model)
{
    struct stat status;
    return stat(model, &status) == 0 &&
           (fchown(file, status.st_uid, status.st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
           fchmod(file, status.st_mode & ACCESSPERMS) == 0;
}

bool staging_place(const Staging *staging, const char *staged, const char *target,
                   const char *model, Error *error)
{
    CLEANUP(stream_close) int file = open(staged, O_RDONLY | O_CLOEXEC);
    if (file < 0 || !take_after(file, model) || fsync(file) != 0 || rename(staged, target) != 0)
        return file_failure(error, "replace", target);
    fsync(staging->lock);
    return true;
}
