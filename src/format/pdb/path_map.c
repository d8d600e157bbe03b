#include "format/pdb/path_map.h"

#include "base/buffer.h"
#include "os/real_path.h"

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

/* Moves one side of a rule to `path`. Returns the `,` or `=` that ends it, or zero at the end. */
static uint8_t take_path(Span *rules, Buffer *path)
{
    while (rules->size) {
        uint8_t character = rules->data[0];
        bool is_sign = character == ',' || character == '=';
        bool is_doubled = is_sign && span_at(*rules, 1) == character;
        *rules = span_skip(*rules, 1 + is_doubled);
        if (is_sign && !is_doubled)
            return character;
        buffer_char(path, character);
    }
    return 0;
}

bool path_map_parse(Span rules, PathMap *to_pdb, PathMap *to_disk, Error *error)
{
    for (Span rest = rules; rest.size;) {
        CLEANUP(buffer_deinit) Buffer on_disk = {0}, in_pdb = {0};
        if (take_path(&rest, &on_disk) != '=' || take_path(&rest, &in_pdb) == '=' ||
            !on_disk.size || !in_pdb.size)
            return FAIL(error, "expected ON_DISK=IN_PDB, not '%.*s'", SPAN_ARGS(rules));
        const char *resolved = path_absolute(&to_pdb->arena, buffer_string(&on_disk));
        path_map_add(to_pdb, span_of(resolved), buffer_span(&in_pdb));
        path_map_add(to_pdb, buffer_span(&on_disk), buffer_span(&in_pdb));
        if (to_disk)
            path_map_add(to_disk, buffer_span(&in_pdb), buffer_span(&on_disk));
    }
    return true;
}

/* Whether `part` occurs at `start`. Either slash matches the other, and a Windows path ignores
 * case. */
static bool path_holds_at(Span path, size_t start, Span part)
{
    bool ignores_case = this_system.ignores_case || span_find(path, '\\') < path.size;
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

/* As in Roslyn, the rest of a path takes the kind of slash that its new start has. */
static uint8_t separator_of(Span path)
{
    return span_find(path, '\\') < path.size && span_find(path, '/') == path.size ? '\\' : '/';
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
    uint8_t separator = separator_of(best->to);
    for (size_t i = best->from.size; i < path.size; i++)
        buffer_char(&mapped, is_separator(path.data[i]) ? separator : path.data[i]);
    return arena_string(arena, buffer_span(&mapped));
}
