/* Where the `dotnet` host would look for a program's assemblies, going by the JSON files beside it.
 * Such a file that is missing or damaged names nothing. */
#pragma once

#include "base/file.h"

#define RUNTIME_CONFIG ".runtimeconfig.json"

/* The `dotnet` in DOTNET_ROOT, or else on PATH; or null. */
const char *deployment_host(Arena *arena);

/* NuGet's cache, unless a NuGet.Config has moved it. */
const char *deployment_package_cache(Arena *arena);

/* Appends each place where an assembly of the program's deps.json may be. */
void deployment_assets(const char *program, Arena *arena, Paths *files);

/* Appends the libraries that are deployed with the program, some perhaps twice: those of its
 * deps.json, less satellites and a runtime of its own; without that, every .dll beside it. */
void deployment_libraries(const char *program, Arena *arena, Paths *files);

/* The runtime identifier that it was built for, such as "win-x64"; empty if it is portable. */
Span deployment_platform(const char *program, Arena *arena);

/* Appends the folders of the shared frameworks that its runtimeconfig.json asks for; without that,
 * the newest version of each one that is installed. A self-contained program has none. */
void deployment_frameworks(const char *program, Arena *arena, Paths *folders);

/* The major version of the .NET that it runs on. That is the one in its runtimeconfig.json, unless
 * it rolls forward. Fails if that file is at fault, or asks for what is not installed. */
MUST_CHECK bool deployment_major_version(const char *program, uint32_t *major, Error *error);
