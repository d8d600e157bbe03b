/* Finds the assembly for a path that the user gave, and the app that the assembly is part of. The
 * results are absolute paths with links resolved, or null on failure. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The file itself, or the assembly that an apphost starts. */
const char *app_assembly_at(Arena *arena, const char *given, Error *error);

/* The assembly itself if it has a runtimeconfig.json, or else the assembly beside it that does. */
const char *app_of(Arena *arena, const char *given, const char *assembly, Error *error);

/* The major version of .NET that the app runs on. Fails if it targets another system or CPU. */
MUST_CHECK bool app_runtime(Arena *arena, const char *app, uint32_t *major_version, Error *error);
