/* From a path that the user gave to its assembly, and to the app that the assembly is part of. The
 * results are paths from the root without links, or null on a failure. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The file itself, or the assembly that an apphost starts. */
const char *app_assembly_at(Arena *arena, const char *given, Error *error);

/* The assembly itself if it has a runtimeconfig.json, or else the one beside it that has. */
const char *app_of(Arena *arena, const char *given, const char *assembly, Error *error);
