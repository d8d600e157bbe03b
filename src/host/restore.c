#include "host/restore.h"

#include "host/nuget.h"
#include "host/runtime.h"
#include "host/tool.h"

/* The project that is restored. It lies below the Workspace's folder so that NuGet.Config applies,
 * and must import nothing else from the folders above. A PackageDownload cannot have a floating
 * version, and NuGet allows a reference to a tool or runtime package only with its assets
 * excluded. */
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
    "    <PackageReference Include='%s' Version='%s' ExcludeAssets='all' />\n"               \
    "  </ItemGroup>\n"                                                                       \
    "  <Import Project='Sdk.targets' Sdk='Microsoft.NET.Sdk' />\n"                           \
    "</Project>\n"

bool package_restore(PackageRequest request, Workspace *workspace, const Notices *notices,
                     Error *error)
{
    const char *host = tool_find_sdk(&workspace->arena, error);
    if (!host)
        return false;
    notice(notices, "getting %s with dotnet restore", request.description);
    Span text = span_of(arena_format(&workspace->arena, PROJECT, request.name, request.versions));
    const char *words[] = {
        host, "restore", "package.csproj", "--disable-build-servers", "-m:1", "-noAutoResponse",
        NULL};
    CLEANUP(buffer_deinit) Buffer output = {0};
    return workspace_write(workspace, "package.csproj", text, error) &&
           tool_run(words, workspace->scratch, request.cancellation, &output, error);
}

/* The text may come from another user's process, and it goes into a project file. */
static bool is_version(Span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!isalnum(text.data[i]) && text.data[i] != '.' && text.data[i] != '-')
            return false;
    return isdigit(span_at(text, 0)) && span_find(text, '.') < text.size;
}

/* The restore runs in NuGet's cache folder. In the current or the temporary folder, another user
 * could have left a NuGet.Config that names a feed of their own. */
bool package_restore_for_user(PackageRequest request, const Notices *notices, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths caches = {0};
    nuget_package_folders(NULL, &arena, &caches);
    const char *cache = *VECTOR_LAST(&caches);
    CLEANUP(workspace_deinit) Workspace workspace = {0};
    return tool_find_sdk(&arena, error) && folder_create_all(cache, error) &&
           workspace_init(&workspace, cache, error) &&
           package_restore(request, &workspace, notices, error);
}

bool runtime_package_restore(Span version, const Notices *notices, Error *error)
{
    if (!is_version(version))
        return FAIL(error, "its version is not known");
    CLEANUP(arena_deinit) Arena arena = {0};
    PackageRequest request = {
        RUNTIME_PACKAGES ILK_PLATFORM, arena_format(&arena, "[%.*s]", SPAN_ARGS(version)),
        .description = arena_format(&arena, "the runtime of .NET %.*s", SPAN_ARGS(version))};
    return package_restore_for_user(request, notices, error);
}
