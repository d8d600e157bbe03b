#include "host/deployment.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/path.h"
#include "os/real_path.h"

/* What is beyond these names nothing. A package's path is repeated for each of its assets, and each
 * framework has its folders listed. */
enum {
    LONGEST_PACKAGE_PATH = 512,
    MOST_FRAMEWORKS = 64,
};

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

static json_t *read_json(const char *path, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (!mapped_file_init(&file, path, error))
        return NULL;
    json_t *root = json_read_lenient(file.bytes, error);
    if (!root)
        error_prefix(error, "%s", path);
    return root;
}

static json_t *read_companion(const char *program, const char *extension, Arena *arena)
{
    Error ignored;
    return read_json(path_with_extension(arena, program, extension), &ignored);
}

/* Packages. */

const char *deployment_package_cache(Arena *arena)
{
    Span cache = variable("NUGET_PACKAGES"), home = variable("HOME");
    return cache.size ? arena_string(arena, cache)
                      : arena_format(arena, "%.*s/.nuget/packages", SPAN_ARGS(home));
}

typedef struct AssetSearch {
    const char *program;
    Arena *arena;
    Paths *files;

    /* `library` is the entry of a package or a project, and `asset` a path within that. */
    void (*add)(const struct AssetSearch *search, const json_t *library, const char *asset);
} AssetSearch;

/* What is made for this platform comes before what is made for all, and the more exact the sooner.
 */
static void search_library(const AssetSearch *search, const json_t *library, json_t *target)
{
    static const char *const platforms[] = {"linux-x64", "linux", "unix-x64", "unix", "any"};
    const char *asset;
    json_t *properties;
    for (size_t i = 0; i < COUNT_OF(platforms); i++) {
        json_object_foreach (json_object_get(target, "runtimeTargets"), asset, properties)
            if (strcmp(text_at(properties, "rid"), platforms[i]) == 0 &&
                strcmp(text_at(properties, "assetType"), "runtime") == 0)
                search->add(search, library, asset);
    }
    json_object_foreach (json_object_get(target, "runtime"), asset, properties)
        search->add(search, library, asset);
}

/* As in ".NETCoreApp,Version=v8.0/linux-x64", where the platform is optional. */
static const char *chosen_target(const json_t *dependencies)
{
    return text_at(json_object_get(dependencies, "runtimeTarget"), "name");
}

/* False if there is no deps.json. */
static bool search_assets(const AssetSearch *search)
{
    json_auto_t *root = read_companion(search->program, DEPENDENCIES, search->arena);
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
    if (json_string_length(json_object_get(library, "path")) <= LONGEST_PACKAGE_PATH)
        VECTOR_PUSH(search->files, arena_format(arena, "%s/%s/%s", deployment_package_cache(arena),
                                                text_at(library, "path"), asset));
}

void deployment_assets(const char *program, Arena *arena, Paths *files)
{
    search_assets(&(AssetSearch){program, arena, files, add_places});
}

/* Only an asset for some platform keeps its folders when it is copied to the program. */
static void add_own_copy(const AssetSearch *search, const json_t *library, const char *asset)
{
    const char *path = path_beside(search->arena, search->program, span_of(asset));
    if (!file_exists(path))
        path = path_beside(search->arena, search->program, path_name(span_of(asset)));
    if (file_exists(path) && strcmp(text_at(library, "type"), "runtimepack") != 0)
        VECTOR_PUSH(search->files, path);
}

void deployment_libraries(const char *program, Arena *arena, Paths *files)
{
    CLEANUP(vector_deinit) Paths found = {0};
    if (!search_assets(&(AssetSearch){program, arena, &found, add_own_copy}))
        folder_list(path_folder(arena, program), arena, &found);
    VECTOR_EACH (path, &found)
        if (span_ends_with(span_of(*path), SPAN(".dll")) && file_is_regular(*path) &&
            !file_same(*path, program))
            VECTOR_PUSH(files, *path);
}

static Span target_and_platform(const char *program, Arena *arena)
{
    json_auto_t *root = read_companion(program, DEPENDENCIES, arena);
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

/* Frameworks. */

const char *deployment_host(Arena *arena)
{
    const char *host = path_of_program(arena, variable("DOTNET_ROOT"), "dotnet");
    return host ? host : path_of_program(arena, variable("PATH"), "dotnet");
}

const char *deployment_root(Arena *arena)
{
    const char *host = deployment_host(arena);
    return host ? path_folder(arena, path_absolute(arena, host)) : NULL;
}

/* The folder that has one for each framework; or null. */
static const char *shared_folder(Arena *arena)
{
    const char *root = deployment_root(arena);
    return root ? arena_format(arena, "%s/shared", root) : NULL;
}

/* The host rolls forward as little as it must, and then takes the latest patch. With no version
 * wanted, or none that is high enough, the newest is best. */
static bool is_better(Version version, Version best, Version wanted)
{
    bool both_serve = wanted && version_major_and_minor(MINIMUM(version, best)) >=
                                    version_major_and_minor(wanted);
    if (both_serve && version_major_and_minor(version) != version_major_and_minor(best))
        return version < best;
    return version > best;
}

/* Null if there is no version at all. */
static const char *best_version(const char *versions_folder, Version wanted, Arena *arena)
{
    CLEANUP(vector_deinit) Paths installed = {0};
    folder_list(versions_folder, arena, &installed);
    const char *best = NULL;
    VECTOR_EACH (each, &installed)
        if (!best || is_better(version_of_folder(*each), version_of_folder(best), wanted))
            best = *each;
    return best;
}

static void add_framework(const char *versions_folder, Version wanted, Arena *arena, Paths *folders)
{
    const char *best = best_version(versions_folder, wanted, arena);
    if (best)
        VECTOR_PUSH(folders, best);
}

/* The frameworks that the options ask for, one by one; null after the last. */
static const json_t *request_at(const json_t *options, size_t index)
{
    if (index >= MOST_FRAMEWORKS)
        return NULL;
    const json_t *single = json_object_get(options, "framework");
    if (single && index-- == 0)
        return single;
    return json_array_get(json_object_get(options, "frameworks"), index);
}

/* The first of those that lie beside the program; null unless it is self-contained. */
static const json_t *included_framework(const json_t *options)
{
    return json_array_get(json_object_get(options, "includedFrameworks"), 0);
}

static const char *written_policy(const json_t *options, const json_t *request)
{
    return text_at(*text_at(request, "rollForward") ? request : options, "rollForward");
}

static bool rolls_forward_to(const json_t *options, const json_t *request, const char *policy)
{
    const char *chosen = getenv("DOTNET_ROLL_FORWARD");
    if (!chosen || !*chosen)
        chosen = written_policy(options, request);
    return strcasecmp(chosen, policy) == 0;
}

static Version version_named(const json_t *request)
{
    return version_of(span_of(text_at(request, "version")));
}

static Version version_wanted(const json_t *options, const json_t *request)
{
    return rolls_forward_to(options, request, "LatestMajor") ? UINT64_MAX : version_named(request);
}

static const char *versions_of(const json_t *request, const char *shared, Arena *arena)
{
    return arena_format(arena, "%s/%s", shared, text_at(request, "name"));
}

RuntimeRequest deployment_request(const char *program, Arena *arena)
{
    json_auto_t *root = read_companion(program, RUNTIME_CONFIG, arena);
    const json_t *options = json_object_get(root, "runtimeOptions"), *each;
    const json_t *included = included_framework(options);
    RuntimeRequest request = {.version = version_named(included), .is_self_contained = included};
    for (size_t i = 0; !included && (each = request_at(options, i)); i++) {
        VECTOR_PUSH(&request.frameworks, arena_string(arena, span_of(text_at(each, "name"))));
        if (i && strcmp(text_at(each, "name"), BASE_FRAMEWORK) != 0)
            continue;
        request.version = version_named(each);
        request.takes_newest = strcasecmp(written_policy(options, each), "LatestMajor") == 0;
    }
    return request;
}

void runtime_request_deinit(RuntimeRequest *request)
{
    vector_deinit(&request->frameworks);
}

void deployment_frameworks(const char *program, Arena *arena, Paths *folders)
{
    const char *shared = shared_folder(arena);
    json_auto_t *root = read_companion(program, RUNTIME_CONFIG, arena);
    const json_t *options = json_object_get(root, "runtimeOptions"), *request;
    if (!shared || included_framework(options))
        return;
    Version wanted = 0;
    for (size_t i = 0; (request = request_at(options, i)); i++) {
        wanted = version_wanted(options, request);
        add_framework(versions_of(request, shared, arena), wanted, arena, folders);
    }
    add_framework(arena_format(arena, "%s/" BASE_FRAMEWORK, shared), wanted, arena, folders);

    CLEANUP(vector_deinit) Paths frameworks = {0};
    if (!wanted)
        folder_list(shared, arena, &frameworks);
    VECTOR_EACH (each, &frameworks)
        add_framework(*each, 0, arena, folders);
}

/* The major version that the host would take for a request; zero if none will do. */
static uint32_t installed_major(const json_t *options, const json_t *request, Arena *arena)
{
    const char *shared = shared_folder(arena);
    if (!shared)
        return 0;
    const char *best =
        best_version(versions_of(request, shared, arena), version_wanted(options, request), arena);
    uint32_t found = best ? version_major(version_of_folder(best)) : 0;
    uint32_t named = version_major(version_named(request));
    bool may_be_later = rolls_forward_to(options, request, "Major") ||
                        rolls_forward_to(options, request, "LatestMajor");
    return found == named || (found > named && may_be_later) ? found : 0;
}

bool deployment_major_version(const char *program, uint32_t *major, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path = path_with_extension(&arena, program, RUNTIME_CONFIG);
    json_auto_t *root = read_json(path, error);
    if (!root)
        return false;
    const json_t *options = json_object_get(root, "runtimeOptions"), *request;
    *major = version_major(version_named(included_framework(options)));
    for (size_t i = 0; (request = request_at(options, i)); i++) {
        if (!*text_at(request, "name") || !version_major(version_named(request)))
            return FAIL(error, "%s has a framework without a name or a version", path);
        *major = installed_major(options, request, &arena);
        if (!*major)
            return FAIL(error,
                        "%s asks for %s %s, which is not installed; DOTNET_ROOT can name the "
                        "folder of a .NET that has it",
                        path, text_at(request, "name"), text_at(request, "version"));
    }
    return *major || FAIL(error, "%s names no framework with its version", path);
}
