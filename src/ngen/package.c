#include "ngen/package.h"

#include "host/nuget.h"
#include "host/restore.h"
#include "host/runtime.h"
#include "host/semantic_version.h"

/* NuGet ignores the case of package names, and its cache uses lower case. */
#define CROSSGEN_PACKAGE "microsoft.netcore.app.crossgen2." ILK_PLATFORM

/* NuGet writes .nupkg.metadata last, so a package without that is not whole. */
static const char *find_package(const char *name, uint32_t major, Workspace *workspace)
{
    Arena *arena = &workspace->arena;
    CLEANUP(vector_deinit) Paths caches = {0};
    nuget_package_folders(workspace->folder, arena, &caches);
    const char *found = NULL;
    for (size_t i = 0; i < caches.count && !found; i++)
        found =
            version_folder_newest(nuget_package_in(caches.items[i], name, arena), ".nupkg.metadata",
                                  version_make(major, 0, 0), RANGE_MINOR, arena);
    return found;
}

static const char *get_package(PackageRequest request, uint32_t major, Workspace *workspace,
                               const Notices *notices, Error *error)
{
    const char *folder = find_package(request.name, major, workspace);
    request.versions = arena_format(&workspace->arena, "%u.*-*", major);
    if (folder || !package_restore(request, workspace, notices, error))
        return folder;
    folder = find_package(request.name, major, workspace);
    if (!folder)
        error_format(
            error,
            "it is not in NuGet's cache after dotnet restore; NUGET_PACKAGES can name that folder");
    return folder;
}

const char *crossgen_package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                                    Error *error)
{
    PackageRequest request = {CROSSGEN_PACKAGE,
                              .description =
                                  arena_format(&workspace->arena, "crossgen2 for .NET %u", major)};
    const char *folder = get_package(request, major, workspace, notices, error);
    if (!folder)
        error_prefix(error,
                     "cannot get %s from NuGet; --crossgen PATH takes a copy of the package %s",
                     request.description, request.name);
    return folder;
}

const char *runtime_package_folder(const char *platform, uint32_t major, Workspace *workspace,
                                   const Notices *notices, Error *error)
{
    Arena *arena = &workspace->arena;
    PackageRequest request = {arena_format(arena, RUNTIME_PACKAGES "%s", platform),
                              .description =
                                  arena_format(arena, ".NET %u for %s", major, platform)};
    const char *folder = get_package(request, major, workspace, notices, error);
    if (!folder)
        error_prefix(error, "cannot get %s from NuGet", request.description);
    return folder;
}
