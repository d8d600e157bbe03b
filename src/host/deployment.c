#include "host/deployment.h"

#include "base/path.h"
#include "host/conventions.h"
#include "host/json_file.h"
#include "host/nuget.h"

enum {
    /* A longer path is ignored, since a package's path is repeated for each of its assets. */
    LONGEST_PACKAGE_PATH = 512,
};

static json_t *read_dependencies(const char *program, Arena *arena)
{
    Error ignored;
    return json_file_read(path_with_extension(arena, program, DEPENDENCIES), &ignored);
}

typedef struct AssetSearch {
    const char *program;
    Arena *arena;
    Paths *files;

    /* `library` is the entry of a package or a project, and `asset` a path within that. */
    void (*add)(const struct AssetSearch *search, const json_t *library, const char *asset);
    const Paths *package_folders; /* Only for add_places. */
} AssetSearch;

/* Assets for this platform come before portable ones, with the most specific platform first. */
static void search_library(const AssetSearch *search, const json_t *library, json_t *target)
{
    const char *asset;
    json_t *properties;
    for (const char *const *platform = dotnet_conventions.platforms; *platform; platform++) {
        json_object_foreach (json_object_get(target, "runtimeTargets"), asset, properties)
            if (strcmp(json_member_text(properties, "rid"), *platform) == 0 &&
                strcmp(json_member_text(properties, "assetType"), "runtime") == 0)
                search->add(search, library, asset);
    }
    json_object_foreach (json_object_get(target, "runtime"), asset, properties)
        search->add(search, library, asset);
}

/* As in ".NETCoreApp,Version=v8.0/linux-x64", where the platform is optional. */
static const char *chosen_target(const json_t *dependencies)
{
    return json_member_text(json_object_get(dependencies, "runtimeTarget"), "name");
}

/* False if there is no deps.json. */
static bool search_assets(const AssetSearch *search)
{
    json_auto_t *root = read_dependencies(search->program, search->arena);
    const char *chosen = chosen_target(root);
    const char *name;
    json_t *target;
    json_object_foreach (json_object_get(json_object_get(root, "targets"), chosen), name, target)
        search_library(search, json_object_get(json_object_get(root, "libraries"), name), target);
    return root;
}

static void add_places(const AssetSearch *search, const json_t *library, const char *asset)
{
    Arena *arena = search->arena;
    VECTOR_PUSH(search->files, path_beside(arena, search->program, span_of(asset)));
    if (json_string_length(json_object_get(library, "path")) > LONGEST_PACKAGE_PATH)
        return;
    VECTOR_EACH (folder, search->package_folders)
        VECTOR_PUSH(search->files, arena_format(arena, "%s/%s/%s", *folder,
                                                json_member_text(library, "path"), asset));
}

void deployment_assets(const char *program, Arena *arena, Paths *files)
{
    CLEANUP(vector_deinit) Paths package_folders = {0};
    nuget_package_folders(path_folder(arena, program), arena, &package_folders);
    search_assets(&(AssetSearch){program, arena, files, add_places, &package_folders});
}

/* Only platform-specific assets keep their subfolders when they are copied beside the program. */
static void add_own_copy(const AssetSearch *search, const json_t *library, const char *asset)
{
    const char *path = path_beside(search->arena, search->program, span_of(asset));
    if (!file_exists(path))
        path = path_beside(search->arena, search->program, path_name(span_of(asset)));
    if (file_exists(path) && strcmp(json_member_text(library, "type"), "runtimepack") != 0)
        VECTOR_PUSH(search->files, path);
}

void deployment_libraries(const char *program, Arena *arena, Paths *files)
{
    CLEANUP(vector_deinit) Paths found = {0};
    if (!search_assets(&(AssetSearch){program, arena, &found, add_own_copy, NULL}))
        folder_list(path_folder(arena, program), arena, &found);
    VECTOR_EACH (path, &found)
        if (span_ends_with(span_of(*path), SPAN(".dll")) && file_is_regular(*path) &&
            !file_same(*path, program))
            VECTOR_PUSH(files, *path);
}

static Span target_and_platform(const char *program, Arena *arena)
{
    json_auto_t *root = read_dependencies(program, arena);
    return span_of(arena_string(arena, span_of(chosen_target(root))));
}

Span deployment_platform(const char *program, Arena *arena)
{
    Span both = target_and_platform(program, arena);
    span_split(&both, '/');
    return both;
}

Span deployment_target(const char *program, Arena *arena)
{
    Span both = target_and_platform(program, arena);
    return span_split(&both, '/');
}
