/* Maps the source paths in a PDB, which come from the build machine, to and from local paths. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct PathRule {
    Span from, to;
} PathRule;

/* Rules that replace one path prefix with another. */
typedef struct PathMap {
    VECTOR(PathRule) rules;
    Arena arena;
} PathMap;

void path_map_deinit(PathMap *map);
void path_map_add(PathMap *map, Span from, Span to);

/* Adds the rules of a compiler's -pathmap, ON_DISK=IN_PDB,..., in which a doubled `,` or `=` is
 * literal. ON_DISK also matches with its symbolic links resolved. `to_disk` may be null. */
MUST_CHECK bool path_map_parse(Span rules, PathMap *to_pdb, PathMap *to_disk, Error *error);

/* Applies the rule with the longest `from` that the path starts with, if there is one. */
const char *path_map_apply(const PathMap *map, Arena *arena, Span path);

/* Whether a path from a PDB, which may come from Windows, ends in `tail`. */
bool path_has_tail(Span path, Span tail);
