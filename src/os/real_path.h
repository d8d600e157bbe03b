/* Paths that depend on the file system or the current folder. base/path.h has those that do not. */
#pragma once

#include "base/path.h"

/* An existing file's path from the root, without links. Any other path comes back as it is. */
const char *path_absolute(Arena *arena, const char *path);

/* An absolute path that keeps its links. The file need not exist. */
const char *path_from_root(Arena *arena, const char *path);

/* A path from the root, less the current folder if it starts with that. It borrows from `path`. */
const char *path_for_display(const char *path);

/* A program's path from the root, if it exists and may be run; or null. The system's suffix for
 * programs may be left out. */
const char *path_of_program_at(Arena *arena, const char *path);
const char *path_of_program_in(Arena *arena, Span folder, const char *name);

/* A program in the first of some folders, listed as in PATH, that has it; or null. */
const char *path_of_program(Arena *arena, Span folders, const char *name);

const char *path_of_own_executable(Arena *arena);

/* A library that comes with ilk: beside the executable in a build folder, or where it is installed.
 */
const char *path_of_own_library(Arena *arena, const char *name);
