/* File names. Paths found in assemblies and PDBs may come from Windows, so path_name and path_stem
 * take a backslash as a separator on every system. The rest follow this system's rules. */
#pragma once

#include "base/arena.h"
#include "base/system_traits.h"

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

/* `name` within `folder`. */
const char *path_in(Arena *arena, const char *folder, const char *name);

static inline bool path_is_separator(uint8_t character)
{
    return character == '/' || character == (uint8_t)this_system.separator;
}

/* The size of the part that names no folder of its own, such as "/", "C:\" or "\\server\share\".
 * It is zero for a path that starts in the current folder. */
size_t path_root_size(Span path);

/* The size of the path up to its last name. It is zero if the path is only a name. */
size_t path_folder_size(Span path);

/* Whether the two are spelled alike, apart from the case and the slashes that this system ignores.
 */
bool path_equal(Span path, Span other);

/* The assembly that an apphost starts: "App.dll" for "App", or for "App.exe". */
const char *path_of_hosted_assembly(Arena *arena, const char *apphost);
