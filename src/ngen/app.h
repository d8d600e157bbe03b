/* Finds the assembly for a path that the user gave, and the app that the assembly is part of. The
 * results are absolute paths with links resolved, or null on failure. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "host/platform.h"

/* The file itself, or the assembly that an apphost starts. */
const char *app_assembly_at(Arena *arena, const char *given, Error *error);

/* The assembly itself if it has a runtimeconfig.json, or else the assembly beside it that does. */
const char *app_of(Arena *arena, const char *given, const char *assembly, Error *error);

/* The platform to precompile for: the one that is `wanted`, or if that is null, the one that the
 * app was built for, or else this one. */
MUST_CHECK bool app_platform(Arena *arena, const char *app, const char *wanted, Platform *platform,
                             Error *error);
