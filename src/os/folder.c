/* The functions of os/file.h that create, list and remove folders. */
#include <errno.h>

#include "base/path.h"
#include "os/file.h"
#include "os/system.h"

bool folder_create(const char *path, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_mkdir(NULL, &request, system_path(&arena, path), 0777, NULL)) ||
           errno == EEXIST || file_failure(error, "create", path);
}

bool folder_create_all(const char *path, Error *error)
{
    if (file_is_folder(path))
        return true;
    CLEANUP(arena_deinit) Arena arena = {0};
    for (size_t size = path_root_size(span_of(path)); path[size]; size++)
        if (path_is_separator((uint8_t)path[size]) &&
            !folder_create(arena_string(&arena, span_make(path, size)), error))
            return false;
    return folder_create(path, error) &&
           (file_is_folder(path) || FAIL(error, "cannot write in %s: it is not a folder", path));
}

int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(const char *folder, Arena *arena, Paths *paths)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    if (!uv_succeeded(uv_fs_scandir(NULL, &request, system_path(arena, folder), 0, NULL)))
        return false;
    size_t first = paths->count;
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
        VECTOR_PUSH(paths, path_in(arena, folder, entry.name));
    if (paths->count > first)
        vector_sort(paths->items + first, paths->count - first, sizeof *paths->items,
                    compare_paths);
    return true;
}

const char *folder_for_temporary_files(Arena *arena)
{
    char path[4096];
    size_t size = sizeof path;
    return uv_os_tmpdir(path, &size) == 0 ? arena_string(arena, span_make(path, size)) : ".";
}

const char *folder_create_unique(Arena *arena, const char *parent, const char *prefix)
{
    const char *pattern = path_in(arena, parent, arena_format(arena, "%sXXXXXX", prefix));
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    if (!uv_succeeded(uv_fs_mkdtemp(NULL, &request, system_path(arena, pattern), NULL)))
        return NULL;
    return path_beside(arena, pattern, path_name(span_of(request.path)));
}

static void remove_empty_folder(const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    uv_fs_rmdir(NULL, &request, system_path(&arena, path), NULL);
}

void folder_remove_all(const char *path)
{
    Error ignored;
    if (file_remove(path, &ignored) || file_is_link(path))
        return;
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(path, &arena, &entries);
    VECTOR_EACH (entry, &entries)
        folder_remove_all(*entry);
    remove_empty_folder(path);
}
