#include "os/real_path.h"

#include "os/file.h"
#include "os/system.h"

enum {
    LONGEST_CURRENT_FOLDER = 4096
};

const char *path_absolute(Arena *arena, const char *path)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    bool exists = uv_succeeded(uv_fs_realpath(NULL, &request, path, NULL));
    return arena_string(arena, span_of(exists ? request.ptr : path));
}

const char *path_from_root(Arena *arena, const char *path)
{
    return *path == '/' ? arena_string(arena, span_of(path))
                        : arena_format(arena, "%s/%s", path_absolute(arena, "."), path);
}

const char *path_for_display(const char *path)
{
    char current[LONGEST_CURRENT_FOLDER];
    size_t size = sizeof current;
    Span rest = span_of(path);
    bool is_below = uv_cwd(current, &size) == 0 && span_take(&rest, span_make(current, size)) &&
                    span_take(&rest, SPAN("/")) && rest.size;
    return is_below ? (const char *)rest.data : path;
}

static bool is_executable(const char *path)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_access(NULL, &request, path, X_OK, NULL));
}

const char *path_of_program_in(Arena *arena, Span folder, const char *name)
{
    const char *path = arena_format(arena, "%.*s/%s", SPAN_ARGS(folder), name);
    return folder.size && is_executable(path) && file_is_regular(path) ? path_from_root(arena, path)
                                                                       : NULL;
}

const char *path_of_program(Arena *arena, Span folders, const char *name)
{
    const char *path = NULL;
    while (folders.size && !path)
        path = path_of_program_in(arena, span_split(&folders, ':'), name);
    return path;
}

const char *path_of_own_executable(Arena *arena)
{
    return path_absolute(arena, system_own_executable);
}
