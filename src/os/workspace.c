#include "os/workspace.h"

#include "base/path.h"
#include "os/file.h"
#include "os/system.h"

#define SCRATCH_PREFIX ".ilk-staging-"

static void remove_empty_folder(const char *path)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    uv_fs_rmdir(NULL, &request, path, NULL);
}

/* Links are not followed. What cannot be removed is left for the folder's next holder. */
static void remove_tree(const char *path)
{
    Error ignored;
    if (file_remove(path, &ignored) || file_is_link(path))
        return;
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(path, &arena, &entries);
    VECTOR_EACH (entry, &entries)
        remove_tree(*entry);
    remove_empty_folder(path);
}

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
            remove_tree(*entry);
    return true;
}

void workspace_deinit(Workspace *workspace)
{
    if (workspace->scratch)
        remove_tree(workspace->scratch);
    descriptor_release(&workspace->lock);
    arena_deinit(&workspace->arena);
}

/* The name is new each time, so that a dead holder's child cannot write into this one's files. */
static bool create_scratch(Workspace *workspace, Error *error)
{
    const char *pattern =
        arena_format(&workspace->arena, "%s/" SCRATCH_PREFIX "XXXXXX", workspace->folder);
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    if (!uv_succeeded(uv_fs_mkdtemp(NULL, &request, pattern, NULL)))
        return file_failure(error, "write in the folder", workspace->folder);
    workspace->scratch = arena_string(&workspace->arena, span_of(request.path));
    return true;
}

const char *workspace_write(Workspace *workspace, const char *name, Span bytes, Error *error)
{
    if (!workspace->scratch && !create_scratch(workspace, error))
        return NULL;
    const char *path = arena_format(&workspace->arena, "%s/%s", workspace->scratch, name);
    return file_write(path, bytes, error) ? path : NULL;
}
