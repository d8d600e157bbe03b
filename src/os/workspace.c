#include "os/workspace.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/path.h"
#include "os/file.h"
#include "os/stream.h"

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

bool workspace_init(Workspace *workspace, const char *folder, Error *error)
{
    *workspace = (Workspace){.lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (workspace->lock < 0 || flock(workspace->lock, LOCK_EX) != 0)
        return file_failure(error, "lock", folder);
    workspace->folder = arena_string(&workspace->arena, span_of(folder));

    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(folder, &workspace->arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_starts_with(path_name(span_of(*entry)), SPAN(SCRATCH_PREFIX)))
            remove_tree(*entry);
    return true;
}

void workspace_deinit(Workspace *workspace)
{
    if (workspace->scratch)
        remove_tree(workspace->scratch);
    stream_close(&workspace->lock);
    arena_deinit(&workspace->arena);
}

/* The name is new each time, so that a dead holder's child cannot write into this one's files. */
static bool create_scratch(Workspace *workspace, Error *error)
{
    const char *pattern =
        arena_format(&workspace->arena, "%s/" SCRATCH_PREFIX "XXXXXX", workspace->folder);
    workspace->scratch = mkdtemp((char *)pattern);
    return workspace->scratch || file_failure(error, "write in the folder", workspace->folder);
}

const char *workspace_write(Workspace *workspace, const char *name, Span bytes, Error *error)
{
    if (!workspace->scratch && !create_scratch(workspace, error))
        return NULL;
    const char *path = arena_format(&workspace->arena, "%s/%s", workspace->scratch, name);
    return file_write(path, bytes, error) ? path : NULL;
}
