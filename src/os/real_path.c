#include "os/real_path.h"

#include "os/file.h"
#include "os/system.h"

enum {
    LONGEST_PATH = 4096
};

const char *path_absolute(Arena *arena, const char *path)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    bool exists = uv_succeeded(uv_fs_realpath(NULL, &request, system_path(arena, path), NULL));
    return arena_string(arena, span_of(exists ? request.ptr : path));
}

const char *path_from_root(Arena *arena, const char *path)
{
    return system_path_from_root(arena, path);
}

const char *path_for_display(const char *path)
{
    char current[LONGEST_PATH];
    size_t size = sizeof current;
    bool is_below = uv_cwd(current, &size) == 0 && strlen(path) > size + 1 &&
                    path_equal(span_make(path, size), span_make(current, size)) &&
                    path_is_separator((uint8_t)path[size]);
    return is_below ? path + size + 1 : path;
}

const char *path_of_program_at(Arena *arena, const char *path)
{
    const char *spellings[] = {arena_format(arena, "%s%s", path, this_system.program_suffix), path};
    for (size_t i = !*this_system.program_suffix; i < COUNT_OF(spellings); i++)
        if (file_is_executable(spellings[i]) && file_is_regular(spellings[i]))
            return path_from_root(arena, spellings[i]);
    return NULL;
}

const char *path_of_program_in(Arena *arena, Span folder, const char *name)
{
    return folder.size
               ? path_of_program_at(arena, path_in(arena, arena_string(arena, folder), name))
               : NULL;
}

const char *path_of_program(Arena *arena, Span folders, const char *name)
{
    const char *path = NULL;
    while (folders.size && !path)
        path = path_of_program_in(arena, span_split(&folders, this_system.list_separator), name);
    return path;
}

const char *path_of_own_executable(Arena *arena)
{
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    return uv_exepath(path, &size) == 0 ? arena_string(arena, span_make(path, size)) : "";
}

const char *path_of_own_library(Arena *arena, const char *name)
{
    const char *executable = path_of_own_executable(arena);
    const char *path = path_beside(arena, executable, span_of(name));
    return file_exists(path) || path_root_size(span_of(name))
               ? path
               : path_beside(arena, executable, span_of(path_in(arena, ILK_LIBRARY_FOLDER, name)));
}
