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

/* An existing file's path from the root, without links. Any other path comes back as it is. */
const char *path_absolute(Arena *arena, const char *path);

/* The same with its links kept, and for any path: it stays right in another current folder. */
const char *path_from_root(Arena *arena, const char *path);

/* A path from the root, less the current folder if it starts with that. It borrows from `path`. */
const char *path_for_display(const char *path);

/* A program in the first of some folders, listed as in PATH, that has it; or null. */
const char *path_of_program(Arena *arena, Span folders, const char *name);

const char *path_of_own_executable(Arena *arena);
