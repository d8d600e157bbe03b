/* Where the `dotnet` host would look for a program's assemblies, going by the JSON files beside it.
 * Such a file that is missing or damaged names nothing. */
#pragma once

#include "format/metadata/version.h"
#include "os/file.h"

#define DEPENDENCIES ".deps.json"
#define RUNTIME_CONFIG ".runtimeconfig.json"

/* Every other shared framework builds on this one. */
#define BASE_FRAMEWORK "Microsoft.NETCore.App"

/* The `dotnet` in DOTNET_ROOT, or else on PATH; or null. */
const char *deployment_host(Arena *arena);

/* The folder in which that is installed, with its runtimes and packs; or null. */
const char *deployment_root(Arena *arena);

/* NuGet's cache, unless a NuGet.Config has moved it. */
const char *deployment_package_cache(Arena *arena);

/* Appends each place where an assembly of the program's deps.json may be. */
void deployment_assets(const char *program, Arena *arena, Paths *files);

/* Appends the libraries that are deployed with the program, some perhaps twice: those of its
 * deps.json, less satellites and a runtime of its own; without that, every .dll beside it. */
void deployment_libraries(const char *program, Arena *arena, Paths *files);

/* The runtime identifier that it was built for, such as "win-x64"; empty if it is portable. */
Span deployment_platform(const char *program, Arena *arena);

/* The framework that it was built for, such as ".NETCoreApp,Version=v8.0"; or empty. */
Span deployment_target(const char *program, Arena *arena);

/* What a runtimeconfig.json asks for. It is all zero without one. */
typedef struct RuntimeRequest {
    Paths frameworks; /* Their names. */
    Version version;
    bool takes_newest; /* It rolls forward to the latest major version, whatever it names. */
    bool is_self_contained;
} RuntimeRequest;

/* The names are in `arena`. */
RuntimeRequest deployment_request(const char *program, Arena *arena);
void runtime_request_deinit(RuntimeRequest *request);

/* Appends the folders of the shared frameworks that its runtimeconfig.json asks for; without that,
 * the newest version of each one that is installed. A self-contained program has none. */
void deployment_frameworks(const char *program, Arena *arena, Paths *folders);

/* The major version of the .NET that it runs on. That is the one in its runtimeconfig.json, unless
 * it rolls forward. Fails if that file is at fault, or asks for what is not installed. */
MUST_CHECK bool deployment_major_version(const char *program, uint32_t *major, Error *error);
