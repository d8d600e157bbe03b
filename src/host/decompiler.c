#include "host/decompiler.h"

#include "base/path.h"
#include "host/nuget.h"
#include "host/restore.h"
#include "host/tool.h"
#include "os/file.h"
#include "os/real_path.h"

#define PACKAGE "ilspycmd.any"
#define TOOL_IN_PACKAGE DECOMPILER_VERSION "/tools/net10.0/any/ilspycmd.dll"

/* NuGet writes .nupkg.metadata last, so a package without that is not whole. */
static const char *find_tool(Arena *arena)
{
    CLEANUP(vector_deinit) Paths caches = {0};
    nuget_package_folders(NULL, arena, &caches);
    VECTOR_EACH (cache, &caches) {
        const char *package = nuget_package_in(*cache, PACKAGE, arena);
        if (file_exists(path_in(arena, package, DECOMPILER_VERSION "/.nupkg.metadata")))
            return path_in(arena, package, TOOL_IN_PACKAGE);
    }
    return NULL;
}

static const char *get_tool(const DecompilerJob *job, Arena *arena, const Notices *notices,
                            Error *error)
{
    PackageRequest request = {PACKAGE, "[" DECOMPILER_VERSION "]", "ILSpy's ilspycmd",
                              job->cancellation};
    if (!find_tool(arena) && job->may_fetch && !package_restore_for_user(request, notices, error)) {
        error_prefix(error, "cannot get %s from NuGet", request.description);
        return NULL;
    }
    const char *tool = find_tool(arena);
    if (!tool)
        error_format(error, "NuGet's cache lacks " PACKAGE " " DECOMPILER_VERSION "%s",
                     job->may_fetch ? "" : ", and downloads are turned off");
    return tool;
}

/* The tool gets a copy, since the module may have no file, and it refuses one that names no PDB. */
static const char *write_copy(const Module *module, Workspace *workspace, Error *error)
{
    CLEANUP(buffer_deinit) Buffer copy = {0};
    if (module->debug.link.present)
        buffer_add(&copy, module->image.bytes);
    else
        image_copy_with_link(&module->image, &(PdbLink){true, true, SPAN("module.pdb"), .age = 1},
                             &copy);
    return workspace_write(workspace, "module.dll", buffer_span(&copy), error);
}

static bool run_tool(const DecompilerJob *job, const char *tool, Workspace *workspace, Error *error)
{
    Arena *arena = &workspace->arena;
    const char *host = tool_find_sdk(arena, error);
    const char *copy = host ? write_copy(job->module, workspace, error) : NULL;
    const char *references =
        *job->module->path ? path_folder(arena, path_absolute(arena, job->module->path)) : ".";
    const char *words[] = {host,
                           "--roll-forward",
                           "Major",
                           tool,
                           "--disable-updatecheck",
                           "-genpdb",
                           "-r",
                           references,
                           "-o",
                           ".",
                           "module.dll",
                           NULL};
    CLEANUP(buffer_deinit) Buffer output = {0};
    return copy && tool_run(words, workspace->scratch, job->cancellation, &output, error);
}

bool decompiler_make_pdb(const DecompilerJob *job, Buffer *pdb, const Notices *notices,
                         Error *error)
{
    CLEANUP(workspace_deinit) Workspace workspace = {0};
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(mapped_file_deinit) MappedFile made = {0};
    const char *tool = get_tool(job, &arena, notices, error);
    if (!tool || !folder_create_all(job->folder, error) ||
        !workspace_init(&workspace, job->folder, error) ||
        !run_tool(job, tool, &workspace, error) ||
        !mapped_file_peek(&made, path_in(&arena, workspace.scratch, "module.pdb"), error))
        return false;
    buffer_add(pdb, made.bytes);
    return true;
}
