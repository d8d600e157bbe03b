#include "base/path.h"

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
