#include "ngen/package.h"

#include "host/installation.h"
#include "host/nuget.h"
#include "host/semantic_version.h"
#include "ngen/tool.h"

/* NuGet ignores the case of a name, and its cache has this one. */
#define PACKAGE "microsoft.netcore.app.crossgen2.linux-x64"

/* It lies below the app's folder for the sake of NuGet.Config, and must take nothing else from the
 * folders above. A PackageDownload cannot float, and NuGet allows a reference to a package of this
 * type only if that takes none of its assets. */
#define PROJECT                                                                              \
    "<Project>\n"                                                                            \
    "  <PropertyGroup>\n"                                                                    \
    "    <ImportDirectoryBuildProps>false</ImportDirectoryBuildProps>\n"                     \
    "    <ImportDirectoryBuildTargets>false</ImportDirectoryBuildTargets>\n"                 \
    "    <ImportDirectoryPackagesProps>false</ImportDirectoryPackagesProps>\n"               \
    "  </PropertyGroup>\n"                                                                   \
    "  <Import Project='Sdk.props' Sdk='Microsoft.NET.Sdk' />\n"                             \
    "  <PropertyGroup>\n"                                                                    \
    "    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>\n" \
    "    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>\n"    \
    "    <NuGetAudit>false</NuGetAudit>\n"                                                   \
    "  </PropertyGroup>\n"                                                                   \
    "  <ItemGroup>\n"                                                                        \
    "    <PackageReference Include='" PACKAGE "' Version='%u.*-*' ExcludeAssets='all' />\n"  \
    "  </ItemGroup>\n"                                                                       \
    "  <Import Project='Sdk.targets' Sdk='Microsoft.NET.Sdk' />\n"                           \
    "</Project>\n"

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

static bool restore(const char *host, uint32_t major, Workspace *workspace, Error *error)
{
    Span text = span_of(arena_format(&workspace->arena, PROJECT, major));
    const char *project = workspace_write(workspace, "crossgen.csproj", text, error);
    const char *words[] = {
        host, "restore", "crossgen.csproj", "--disable-build-servers", "-m:1", "-noAutoResponse",
        NULL};
    CLEANUP(buffer_deinit) Buffer output = {0};
    return project && tool_run(words, workspace->scratch, &output, error);
}

static const char *fetch_package(uint32_t major, Workspace *workspace, const Notices *notices,
                                 Error *error)
{
    const char *host = installation_dotnet_with_sdk(&workspace->arena);
    if (!host) {
        error_format(error, "there is no .NET SDK in DOTNET_ROOT or on PATH");
        return NULL;
    }
    notice(notices, "getting crossgen2 for .NET %u with dotnet restore", major);
    if (!restore(host, major, workspace, error))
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
