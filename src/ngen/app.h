/* From a path that the user gave to its assembly, and to the app that the assembly is part of. The
 * paths that result are from the root and without links, or null on a failure. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The file itself, or the assembly that an apphost starts. */
const char *app_assembly_at(Arena *arena, const char *given, Error *error);

/* The assembly itself if it has a runtimeconfig.json, or else the one beside it that has. */
const char *app_of(Arena *arena, const char *given, const char *assembly, Error *error);

/* The .NET that the app runs on. Fails if that is not one on this system and CPU. */
MUST_CHECK bool app_runtime(Arena *arena, const char *app, uint32_t *major_version, Error *error);
