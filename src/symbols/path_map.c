#include "symbols/path_map.h"

#include "base/buffer.h"

void path_map_deinit(PathMap *map)
{
    vector_deinit(&map->rules);
    arena_deinit(&map->arena);
}

static bool is_separator(uint8_t character)
{
    return character == '/' || character == '\\';
}

static Span without_last_separator(Span path)
{
    return span_make(path.data, path.size - is_separator(span_at(path, path.size - 1)));
}

void path_map_add(PathMap *map, Span from, Span to)
{
    VECTOR_PUSH(&map->rules, (PathRule){arena_copy(&map->arena, without_last_separator(from)),
                                        arena_copy(&map->arena, without_last_separator(to))});
}

/* Either slash matches the other, and in a path from Windows so do the cases of a letter. */
static bool path_holds_at(Span path, size_t start, Span part)
{
    bool ignores_case = span_find(path, '\\') < path.size;
    for (size_t i = 0; i < part.size; i++) {
        uint8_t ours = span_at(path, start + i), theirs = part.data[i];
        if (ours != theirs && !(is_separator(ours) && is_separator(theirs)) &&
            !(ignores_case && tolower(ours) == tolower(theirs)))
            return false;
    }
    return true;
}

bool path_has_tail(Span path, Span tail)
{
    size_t start = path.size - tail.size;
    return tail.size && tail.size <= path.size && path_holds_at(path, start, tail) &&
           (!start || is_separator(path.data[start - 1]));
}

const char *path_map_apply(const PathMap *map, Arena *arena, Span path)
{
    const PathRule *best = NULL;
    VECTOR_EACH (rule, &map->rules)
        if (path_holds_at(path, 0, rule->from) && is_separator(span_at(path, rule->from.size)) &&
            (!best || rule->from.size >= best->from.size))
            best = rule;
    if (!best)
        return arena_string(arena, path);
    CLEANUP(buffer_deinit) Buffer mapped = {0};
    buffer_add(&mapped, best->to);
    for (size_t i = best->from.size; i < path.size; i++)
        buffer_char(&mapped, is_separator(path.data[i]) ? '/' : path.data[i]);
    return arena_string(arena, buffer_span(&mapped));
}
