#include "metadata/deployment.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/path.h"

/* Every other framework builds on this one. */
#define BASE_FRAMEWORK "Microsoft.NETCore.App"

static Span variable(const char *name)
{
    const char *value = getenv(name);
    return span_of(value ? value : "");
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *read_companion(const char *program, const char *extension, Arena *arena)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    if (!mapped_file_init(&file, path_with_extension(arena, program, extension), &ignored))
        return NULL;
    Span text = file.bytes;
    span_take(&text, SPAN("\xEF\xBB\xBF"));
    return json_loadb((const char *)text.data, text.size, 0, NULL);
}

/* Packages. */

typedef struct Package {
    const char *program;
    const char *folder; /* In NuGet's cache. */
    Arena *arena;
    Paths *files;
} Package;

static const char *package_folder(const json_t *library, Arena *arena)
{
    Span cache = variable("NUGET_PACKAGES"), home = variable("HOME");
    const char *path = text_at(library, "path");
    return cache.size ? arena_format(arena, "%.*s/%s", SPAN_ARGS(cache), path)
                      : arena_format(arena, "%.*s/.nuget/packages/%s", SPAN_ARGS(home), path);
}

static void add_asset(const Package *package, const char *asset)
{
    VECTOR_PUSH(package->files, path_beside(package->arena, package->program, span_of(asset)));
    VECTOR_PUSH(package->files, arena_format(package->arena, "%s/%s", package->folder, asset));
}

/* What is made for this platform comes before what is made for all, and the more exact the sooner.
 */
static void add_package(const Package *package, json_t *target)
{
    static const char *const platforms[] = {"linux-x64", "linux", "unix-x64", "unix", "any"};
    const char *asset;
    json_t *properties;
    for (size_t i = 0; i < COUNT_OF(platforms); i++) {
        json_object_foreach (json_object_get(target, "runtimeTargets"), asset, properties)
            if (strcmp(text_at(properties, "rid"), platforms[i]) == 0 &&
                strcmp(text_at(properties, "assetType"), "runtime") == 0)
                add_asset(package, asset);
    }
    json_object_foreach (json_object_get(target, "runtime"), asset, properties)
        add_asset(package, asset);
}

void deployment_assets(const char *program, Arena *arena, Paths *files)
{
    json_auto_t *root = read_companion(program, ".deps.json", arena);
    const char *chosen = text_at(json_object_get(root, "runtimeTarget"), "name");
    const char *name;
    json_t *target;
    json_object_foreach (json_object_get(json_object_get(root, "targets"), chosen), name, target) {
        const json_t *library = json_object_get(json_object_get(root, "libraries"), name);
        add_package(&(Package){program, package_folder(library, arena), arena, files}, target);
    }
}

/* Frameworks. */

/* The folder that has one for each framework; or null. */
static const char *shared_folder(Arena *arena)
{
    const char *host = path_of_program(arena, variable("DOTNET_ROOT"), "dotnet");
    if (!host)
        host = path_of_program(arena, variable("PATH"), "dotnet");
    return host ? path_beside(arena, path_absolute(arena, host), SPAN("shared")) : NULL;
}

/* From the top: major, minor and patch, 16 bits each; then 1 unless it is a preview. */
typedef uint64_t Version;

static Version version_of(Span text)
{
    Version version = 0;
    bool is_release = span_find(text, '-') == text.size;
    for (int part = 0; part < 3; part++) {
        uint16_t number = 0;
        for (; isdigit(span_at(text, 0)); text = span_skip(text, 1))
            number = (uint16_t)(number * 10 + span_at(text, 0) - '0');
        span_take(&text, SPAN("."));
        version = (version | number) << 16;
    }
    return version | is_release;
}

static uint32_t major_and_minor(Version version)
{
    return (uint32_t)(version >> 32);
}

/* The host rolls forward as little as it must, and then takes the latest patch. With no version
 * wanted, or none that is high enough, the newest is best. */
static bool is_better(Version version, Version best, Version wanted)
{
    bool both_serve = wanted && major_and_minor(MINIMUM(version, best)) >= major_and_minor(wanted);
    if (both_serve && major_and_minor(version) != major_and_minor(best))
        return version < best;
    return version > best;
}

static void add_framework(const char *versions_folder, Version wanted, Arena *arena, Paths *folders)
{
    CLEANUP(vector_deinit) Paths installed = {0};
    folder_list(versions_folder, arena, &installed);
    const char *best = NULL;
    VECTOR_EACH (each, &installed)
        if (!best || is_better(version_of(path_name(span_of(*each))),
                               version_of(path_name(span_of(best))), wanted))
            best = *each;
    if (best)
        VECTOR_PUSH(folders, best);
}

/* Returns the version that is asked for, or zero. */
static Version add_requested(const char *shared, const json_t *options, const json_t *request,
                             Arena *arena, Paths *folders)
{
    if (!*text_at(request, "name"))
        return 0;
    bool wants_newest = strcasecmp(text_at(options, "rollForward"), "LatestMajor") == 0;
    Version wanted = wants_newest ? UINT64_MAX : version_of(span_of(text_at(request, "version")));
    add_framework(arena_format(arena, "%s/%s", shared, text_at(request, "name")), wanted, arena,
                  folders);
    return wanted;
}

void deployment_frameworks(const char *program, Arena *arena, Paths *folders)
{
    const char *shared = shared_folder(arena);
    if (!shared)
        return;
    json_auto_t *root = read_companion(program, ".runtimeconfig.json", arena);
    const json_t *options = json_object_get(root, "runtimeOptions");
    const json_t *requests = json_object_get(options, "frameworks");
    Version wanted =
        add_requested(shared, options, json_object_get(options, "framework"), arena, folders);
    for (size_t i = 0; i < json_array_size(requests); i++)
        wanted = add_requested(shared, options, json_array_get(requests, i), arena, folders);
    add_framework(arena_format(arena, "%s/" BASE_FRAMEWORK, shared), wanted, arena, folders);

    CLEANUP(vector_deinit) Paths frameworks = {0};
    if (!wanted)
        folder_list(shared, arena, &frameworks);
    VECTOR_EACH (each, &frameworks)
        add_framework(*each, 0, arena, folders);
}
