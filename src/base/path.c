#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

Span path_name(Span path)
{
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return span_skip(path, start);
}

Span path_stem(Span path)
{
    Span name = path_name(path);
    return span_make(name.data, span_find_last(name, '.'));
}

const char *path_with_extension(Arena *arena, const char *path, const char *extension)
{
    Span whole = span_of(path);
    whole.size -= path_name(whole).size - path_stem(whole).size;
    return arena_format(arena, "%.*s%s", SPAN_ARGS(whole), extension);
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_string(arena, span_make(path, (size_t)MAXIMUM(slash - path, 1))) : ".";
}

const char *path_beside(Arena *arena, const char *path, Span name)
{
    const char *slash = strrchr(path, '/');
    int folder_size = slash && !span_starts_with(name, SPAN("/")) ? (int)(slash - path) + 1 : 0;
    return arena_format(arena, "%.*s%.*s", folder_size, path, SPAN_ARGS(name));
}

const char *path_absolute(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return arena_string(arena, span_of(realpath(path, resolved) ? resolved : path));
}

const char *path_from_root(Arena *arena, const char *path)
{
    return *path == '/' ? arena_string(arena, span_of(path))
                        : arena_format(arena, "%s/%s", path_absolute(arena, "."), path);
}

const char *path_for_display(const char *path)
{
    char current[PATH_MAX];
    Span rest = span_of(path);
    bool is_below = getcwd(current, sizeof current) && span_take(&rest, span_of(current)) &&
                    span_take(&rest, SPAN("/")) && rest.size;
    return is_below ? (const char *)rest.data : path;
}

const char *path_of_program(Arena *arena, Span folders, const char *name)
{
    while (folders.size) {
        Span folder = span_split(&folders, ':');
        const char *path = arena_format(arena, "%.*s/%s", SPAN_ARGS(folder), name);
        if (folder.size && access(path, X_OK) == 0)
            return path_from_root(arena, path);
    }
    return NULL;
}

const char *path_of_own_executable(Arena *arena)
{
    return path_absolute(arena, "/proc/self/exe");
}
