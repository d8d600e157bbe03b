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

static size_t skip_name(Span path, size_t start)
{
    while (start < path.size && !path_is_separator(path.data[start++]))
        continue;
    return start;
}

size_t path_root_size(Span path)
{
    bool is_rooted = path_is_separator(span_at(path, 0));
    if (!this_system.has_drives)
        return is_rooted;
    if (is_rooted && path_is_separator(span_at(path, 1)))
        return skip_name(path, skip_name(path, 2));
    if (isalpha(span_at(path, 0)) && span_at(path, 1) == ':')
        return 2 + path_is_separator(span_at(path, 2));
    return is_rooted;
}

size_t path_folder_size(Span path)
{
    size_t root_size = path_root_size(path), size = path.size;
    while (size > root_size && !path_is_separator(path.data[size - 1]))
        size--;
    return size;
}

const char *path_folder(Arena *arena, const char *path)
{
    size_t size = path_folder_size(span_of(path));
    size -= size > path_root_size(span_of(path));
    return size ? arena_string(arena, span_make(path, size)) : ".";
}

const char *path_beside(Arena *arena, const char *path, Span name)
{
    size_t folder_size = path_root_size(name) ? 0 : path_folder_size(span_of(path));
    return arena_format(arena, "%.*s%.*s", (int)folder_size, path, SPAN_ARGS(name));
}

const char *path_in(Arena *arena, const char *folder, const char *name)
{
    size_t size = strlen(folder);
    int separator_size = !size || !path_is_separator((uint8_t)folder[size - 1]);
    return arena_format(arena, "%s%.*s%s", folder, separator_size, &this_system.separator, name);
}

static int folded(uint8_t character)
{
    return path_is_separator(character) ? '/'
           : this_system.ignores_case   ? tolower(character)
                                        : character;
}

bool path_equal(Span path, Span other)
{
    size_t same = 0;
    while (same < path.size && folded(path.data[same]) == folded(span_at(other, same)))
        same++;
    return same == path.size && same == other.size;
}

const char *path_of_hosted_assembly(Arena *arena, const char *apphost)
{
    Span name = path_name(span_of(apphost));
    return span_equal_in_any_case(span_skip(name, path_stem(name).size), SPAN(".exe"))
               ? path_with_extension(arena, apphost, ".dll")
               : arena_format(arena, "%s.dll", apphost);
}
