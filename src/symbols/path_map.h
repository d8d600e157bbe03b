/* The paths in a PDB, which are those of the machine that compiled. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

typedef struct PathRule {
    Span from, to;
} PathRule;

/* From where sources were when they were compiled, to where they are now. */
typedef struct PathMap {
    VECTOR(PathRule) rules;
    Arena arena;
} PathMap;

void path_map_deinit(PathMap *map);
void path_map_add(PathMap *map, Span from, Span to);

/* Applies the rule with the longest `from` that the path starts with, if there is one. */
const char *path_map_apply(const PathMap *map, Arena *arena, Span path);

/* Whether a path from a PDB, which may come from Windows, ends in `tail`. */
bool path_has_tail(Span path, Span tail);
