/* File names. Paths found in assemblies and PDBs may come from Windows, so path_name and path_stem
 * also take a backslash as a separator. */
#pragma once

#include "base/arena.h"

/* "a/b.dll" gives "b.dll". */
Span path_name(Span path);

/* "a/b.dll" gives "b". */
Span path_stem(Span path);

/* "a/b.dll" and ".pdb" give "a/b.pdb". */
const char *path_with_extension(Arena *arena, const char *path, const char *extension);

/* "a/b.dll" gives "a", and "b.dll" gives ".". */
const char *path_folder(Arena *arena, const char *path);

/* `name` in the folder that holds `path`; or `name` itself, if that is absolute. */
const char *path_beside(Arena *arena, const char *path, Span name);
