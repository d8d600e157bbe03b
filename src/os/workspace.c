#include "os/workspace.h"

#include "base/path.h"
#include "os/file.h"
#include "os/system.h"

#define SCRATCH_PREFIX ".ilk-staging-"

bool workspace_init(Workspace *workspace, const char *folder, Error *error)
{
    *workspace = (Workspace){.lock = system_lock_folder(folder)};
    if (workspace->lock < 0)
        return file_failure(error, "lock", folder);
    workspace->folder = arena_string(&workspace->arena, span_of(folder));

    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(folder, &workspace->arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_starts_with(path_name(span_of(*entry)), SPAN(SCRATCH_PREFIX)))
            folder_remove_all(*entry);
    return true;
}

void workspace_deinit(Workspace *workspace)
{
    if (workspace->scratch)
        folder_remove_all(workspace->scratch);
    descriptor_release(&workspace->lock);
    arena_deinit(&workspace->arena);
}

/* The name is new each time, so that a dead holder's child cannot write into this one's files. */
static bool create_scratch(Workspace *workspace, Error *error)
{
    workspace->scratch = folder_create_unique(&workspace->arena, workspace->folder, SCRATCH_PREFIX);
    return workspace->scratch || file_failure(error, "write in the folder", workspace->folder);
}

const char *workspace_write(Workspace *workspace, const char *name, Span bytes, Error *error)
{
    if (!workspace->scratch && !create_scratch(workspace, error))
        return NULL;
    const char *path = path_in(&workspace->arena, workspace->scratch, name);
    return file_write(path, bytes, error) ? path : NULL;
}
