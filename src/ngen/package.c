#include "ngen/package.h"

#include <stdlib.h>

#include "base/path.h"
#include "format/metadata/version.h"
#include "host/deployment.h"
#include "ngen/tool.h"
#include "os/real_path.h"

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
static const char *find_in(const char *cache, uint32_t major, Arena *arena)
{
    CLEANUP(vector_deinit) Paths versions = {0};
    folder_list(arena_format(arena, "%s/" PACKAGE, cache), arena, &versions);
    const char *best = NULL;
    VECTOR_EACH (each, &versions) {
        Version version = version_of_folder(*each);
        if (version_major(version) == major && (!best || version > version_of_folder(best)) &&
            file_exists(arena_format(arena, "%s/.nupkg.metadata", *each)))
            best = *each;
    }
    return best;
}

static bool has_sdk(Arena *arena, const char *host)
{
    return host && file_exists(path_beside(arena, path_absolute(arena, host), SPAN("sdk")));
}

/* The .NET that comes first may have only the app's runtime. */
static const char *sdk_host(Arena *arena, Error *error)
{
    const char *path = getenv("PATH"), *host = deployment_host(arena);
    for (Span folders = span_of(path ? path : ""); folders.size && !has_sdk(arena, host);)
        host = path_of_program(arena, span_split(&folders, ':'), "dotnet");
    if (has_sdk(arena, host))
        return host;
    error_format(error, "there is no .NET SDK in DOTNET_ROOT or on PATH");
    return NULL;
}

/* The cache as NuGet.Config has it. The answer is a line of the form "global-packages: PATH". */
static const char *configured_cache(const char *host, Workspace *workspace, Error *error)
{
    const char *words[] = {
        host, "nuget", "locals", "global-packages", "--list", "--force-english-output", NULL};
    CLEANUP(buffer_deinit) Buffer output = {0};
    if (!tool_run(words, workspace->folder, &output, error))
        return NULL;
    Span label = SPAN("global-packages: "), text = buffer_span(&output);
    text = span_skip(text, span_search(text, label) + label.size);
    return arena_string(&workspace->arena, span_split(&text, '\n'));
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

static const char *ask_sdk(uint32_t major, Workspace *workspace, const Notices *notices,
                           Error *error)
{
    const char *host = sdk_host(&workspace->arena, error);
    const char *cache = host ? configured_cache(host, workspace, error) : NULL;
    const char *folder = cache ? find_in(cache, major, &workspace->arena) : NULL;
    if (folder || !cache)
        return folder;
    notice(notices, "getting crossgen2 for .NET %u with dotnet restore", major);
    if (!restore(host, major, workspace, error))
        return NULL;
    folder = find_in(cache, major, &workspace->arena);
    if (!folder)
        error_format(error, "dotnet restore did not put it in %s", cache);
    return folder;
}

const char *package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                           Error *error)
{
    const char *folder =
        find_in(deployment_package_cache(&workspace->arena), major, &workspace->arena);
    if (!folder)
        folder = ask_sdk(major, workspace, notices, error);
    if (!folder)
        error_prefix(error,
                     "cannot get crossgen2 for .NET %u from NuGet; --crossgen PATH takes a copy of "
                     "the package " PACKAGE,
                     major);
    return folder;
}
