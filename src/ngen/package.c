#include "ngen/package.h"

#include "host/nuget.h"
#include "host/restore.h"
#include "host/semantic_version.h"

/* NuGet ignores the case of package names, and its cache uses lower case. */
#define PACKAGE "microsoft.netcore.app.crossgen2.linux-x64"

/* NuGet writes .nupkg.metadata last, so a package without that is not whole. */
static const char *find_package(uint32_t major, Workspace *workspace)
{
    Arena *arena = &workspace->arena;
    CLEANUP(vector_deinit) Paths caches = {0};
    nuget_package_folders(workspace->folder, arena, &caches);
    const char *found = NULL;
    for (size_t i = 0; i < caches.count && !found; i++)
        found =
            version_folder_newest(nuget_package_in(caches.items[i], PACKAGE, arena),
                                  ".nupkg.metadata", version_make(major, 0, 0), RANGE_MINOR, arena);
    return found;
}

static const char *fetch_package(uint32_t major, Workspace *workspace, const Notices *notices,
                                 Error *error)
{
    PackageRequest request = {PACKAGE, arena_format(&workspace->arena, "%u.*-*", major),
                              arena_format(&workspace->arena, "crossgen2 for .NET %u", major)};
    if (!package_restore(request, workspace, notices, error))
        return NULL;
    const char *folder = find_package(major, workspace);
    if (!folder)
        error_format(
            error,
            "it is not in NuGet's cache after dotnet restore; NUGET_PACKAGES can name that folder");
    return folder;
}

const char *package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                           Error *error)
{
    const char *folder = find_package(major, workspace);
    if (!folder)
        folder = fetch_package(major, workspace, notices, error);
    if (!folder)
        error_prefix(error,
                     "cannot get crossgen2 for .NET %u from NuGet; --crossgen PATH takes a copy of "
                     "the package " PACKAGE,
                     major);
    return folder;
}
