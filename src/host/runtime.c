#include "host/runtime.h"

#include "base/path.h"
#include "host/deployment.h"
#include "host/nuget.h"

enum {
    MOST_PASSES = 8 /* Each further pass is for a framework that builds on an earlier one. */
};

static const char *versions_folder(const Installation *installation, const char *name, Arena *arena)
{
    return arena_format(arena, "%s/shared/%s", installation->root, name);
}

/* The host passes over a version that lacks this file. */
static const char *marker_of(const char *name, Arena *arena)
{
    return arena_format(arena, "%s" DEPENDENCIES, name);
}

static void list_versions(const Installation *installation, const char *name, Arena *arena,
                          VersionFolders *versions)
{
    version_folders_list(versions_folder(installation, name, arena), marker_of(name, arena), arena,
                         versions);
}

const char *runtime_newest_framework(const Installation *installation, const char *name,
                                     Version wanted, VersionRange range, Arena *arena)
{
    return version_folder_newest(versions_folder(installation, name, arena), marker_of(name, arena),
                                 wanted, range, arena);
}

/* Its path is null if no version will do. */
static VersionFolder choose_version(const Installation *installation,
                                    const FrameworkReference *reference, Arena *arena)
{
    CLEANUP(vector_deinit) VersionFolders versions = {0};
    list_versions(installation, reference->name, arena, &versions);
    const VersionFolder *chosen = roll_forward_choose(reference, &versions);
    return chosen ? *chosen : (VersionFolder){0};
}

/* Resolving an app's frameworks in one installation. */

typedef struct Resolution {
    HostVariables variables;
    Arena *arena;
    Installation installation;
    FrameworkReferences references; /* One for each framework, merged from all that ask for it. */
    VersionFolders chosen;          /* In the same order. */
    bool is_outdated;               /* A reference has changed since its version was chosen. */
    FrameworkReference unmet;       /* After a failure. */
} Resolution;

static void resolution_deinit(Resolution *resolution)
{
    vector_deinit(&resolution->references);
    vector_deinit(&resolution->chosen);
}

/* The result has the higher version and the narrower range. Says whether `into` has changed. */
static bool merge_reference(FrameworkReference *into, const FrameworkReference *other)
{
    FrameworkReference old = *into;
    bool is_higher = semantic_version_compare(other->version, old.version) > 0;
    if (is_higher)
        *into = *other;
    into->policy = (RollForward){MINIMUM(old.policy.range, other->policy.range),
                                 old.policy.takes_latest || other->policy.takes_latest,
                                 old.policy.skips_patches || other->policy.skips_patches};
    into->prefers_release = old.prefers_release || other->prefers_release;
    return is_higher || into->policy.range != old.policy.range ||
           into->policy.takes_latest != old.policy.takes_latest ||
           into->policy.skips_patches != old.policy.skips_patches ||
           into->prefers_release != old.prefers_release;
}

/* Fails if of two references to one framework, the lower cannot roll forward to the higher. */
static bool add_reference(Resolution *resolution, const FrameworkReference *reference)
{
    VECTOR_EACH (known, &resolution->references) {
        if (strcmp(known->name, reference->name) != 0)
            continue;
        if (!framework_reference_allows(known, reference->version) &&
            !framework_reference_allows(reference, known->version)) {
            resolution->unmet = *known;
            return false;
        }
        bool is_chosen = (size_t)(known - resolution->references.items) < resolution->chosen.count;
        resolution->is_outdated |= merge_reference(known, reference) && is_chosen;
        return true;
    }
    if (resolution->references.count < MOST_FRAMEWORKS)
        VECTOR_PUSH(&resolution->references, *reference);
    return true;
}

/* A framework such as ASP.NET Core has a runtimeconfig.json of its own. */
static bool add_dependencies(Resolution *resolution, FrameworkReference user, const char *folder)
{
    const char *stem = arena_format(resolution->arena, "%s/%s.dll", folder, user.name);
    CLEANUP(runtime_config_deinit) RuntimeConfig config = {0};
    Error ignored;
    if (!runtime_config_init(&config, stem, resolution->variables, resolution->arena, &ignored))
        return true;
    VECTOR_EACH (reference, &config.frameworks) {
        reference->policy.takes_latest |= user.policy.takes_latest;
        if (!add_reference(resolution, reference))
            return false;
    }
    return true;
}

static bool choose_versions(Resolution *resolution)
{
    resolution->chosen.count = 0;
    resolution->is_outdated = false;
    for (size_t i = 0; i < resolution->references.count; i++) {
        FrameworkReference reference = resolution->references.items[i];
        VersionFolder folder =
            choose_version(&resolution->installation, &reference, resolution->arena);
        if (!folder.path) {
            resolution->unmet = reference;
            return false;
        }
        VECTOR_PUSH(&resolution->chosen, folder);
        if (!add_dependencies(resolution, reference, folder.path))
            return false;
    }
    return true;
}

static bool resolve_in(Resolution *resolution, const Installation *installation,
                       const RuntimeConfig *config)
{
    resolution->installation = *installation;
    resolution->references.count = resolution->chosen.count = 0;
    VECTOR_EACH (reference, &config->frameworks)
        if (!add_reference(resolution, reference))
            return false;
    for (int pass = 0; pass < MOST_PASSES && choose_versions(resolution); pass++)
        if (!resolution->is_outdated)
            return true;
    return false;
}

/* `config` names at least one framework. */
static bool resolve(Resolution *resolution, const RuntimeConfig *config)
{
    CLEANUP(vector_deinit) Installations installations = {0};
    installations_find(resolution->variables, resolution->arena, &installations);
    resolution->unmet = config->frameworks.items[0];
    VECTOR_EACH (installation, &installations)
        if (resolve_in(resolution, installation, config))
            return true;
    return false;
}

/* What callers ask. */

/* A version manager puts a script on PATH, and only running that would show which .NET it starts.
 */
static bool is_wrapper(const Installation *installation, Arena *arena)
{
    return !file_is_folder(arena_format(arena, "%s/shared", installation->root));
}

const char *runtime_dotnet_for(const char *program, HostVariables variables, Arena *arena)
{
    CLEANUP(vector_deinit) Installations installations = {0};
    CLEANUP(runtime_config_deinit) RuntimeConfig config = {0};
    CLEANUP(resolution_deinit) Resolution resolution = {.variables = variables, .arena = arena};
    installations_find(variables, arena, &installations);
    Error ignored;
    if (installations.count > 1 && program &&
        runtime_config_init(&config, program, variables, arena, &ignored))
        VECTOR_EACH (each, &installations)
            if (is_wrapper(each, arena) || resolve_in(&resolution, each, &config))
                return each->dotnet;
    return installations.count ? installations.items[0].dotnet : NULL;
}

/* The latest patch of `wanted` or of the next version up, or else the newest of all. */
static const char *nearest_framework(const Installation *installation, const char *name,
                                     Version wanted, Arena *arena)
{
    FrameworkReference reference = {
        .name = name,
        .version.number = version_make(version_major(wanted), version_minor(wanted), 0),
        .policy.range = RANGE_MAJOR,
        .prefers_release = true,
    };
    const char *nearest = wanted ? choose_version(installation, &reference, arena).path : NULL;
    return nearest ? nearest : runtime_newest_framework(installation, name, 0, RANGE_MAJOR, arena);
}

static void add_nearest_frameworks(const Installation *installation, Version wanted, Arena *arena,
                                   Paths *folders)
{
    const char *base = nearest_framework(installation, BASE_FRAMEWORK, wanted, arena);
    if (!base)
        return;
    VECTOR_PUSH(folders, base);
    CLEANUP(vector_deinit) Paths frameworks = {0};
    folder_list(arena_format(arena, "%s/shared", installation->root), arena, &frameworks);
    VECTOR_EACH (each, &frameworks) {
        const char *name = arena_string(arena, path_name(span_of(*each)));
        const char *folder = nearest_framework(installation, name, wanted, arena);
        if (folder && strcmp(name, BASE_FRAMEWORK) != 0)
            VECTOR_PUSH(folders, folder);
    }
}

void runtime_frameworks(const char *program, Arena *arena, Paths *folders)
{
    CLEANUP(runtime_config_deinit) RuntimeConfig config = runtime_config_or_empty(program, arena);
    CLEANUP(resolution_deinit) Resolution resolution = {.variables = OWN_VARIABLES, .arena = arena};
    if (config.is_self_contained)
        return;
    if (config.frameworks.count && resolve(&resolution, &config)) {
        VECTOR_EACH (chosen, &resolution.chosen)
            VECTOR_PUSH(folders, chosen->path);
        return;
    }
    CLEANUP(vector_deinit) Installations installations = {0};
    installations_find(OWN_VARIABLES, arena, &installations);
    size_t before = folders->count;
    for (size_t i = 0; i < installations.count && folders->count == before; i++)
        add_nearest_frameworks(&installations.items[i], config.version, arena, folders);
}

bool runtime_major_version(const char *program, uint32_t *major, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(runtime_config_deinit) RuntimeConfig config = {0};
    CLEANUP(resolution_deinit)
    Resolution resolution = {.variables = OWN_VARIABLES, .arena = &arena};
    if (!runtime_config_init(&config, program, OWN_VARIABLES, &arena, error))
        return false;
    *major = version_major(config.version);
    if (config.is_self_contained)
        return true;
    if (!resolve(&resolution, &config))
        return FAIL(error,
                    "%s asks for %s %s, which is not installed; DOTNET_ROOT can name the folder of "
                    "a .NET that has it",
                    path_with_extension(&arena, program, RUNTIME_CONFIG), resolution.unmet.name,
                    resolution.unmet.version_text);
    for (size_t i = 0; i < resolution.chosen.count; i++)
        if (!i || strcmp(resolution.references.items[i].name, BASE_FRAMEWORK) == 0)
            *major = version_major(resolution.chosen.items[i].version.number);
    return true;
}

/* A runtime package has its libraries in VERSION/runtimes/PLATFORM/native, and its name ends in
 * that platform. */
static void add_native_folders_of(const char *package, Arena *arena, Paths *folders)
{
    Span platform = path_name(span_of(package));
    if (!span_take(&platform, SPAN(RUNTIME_PACKAGES)))
        return;
    CLEANUP(vector_deinit) VersionFolders versions = {0};
    version_folders_list(package, NULL, arena, &versions);
    VECTOR_EACH (version, &versions)
        VECTOR_PUSH(folders, arena_format(arena, "%s/runtimes/%.*s/native", version->path,
                                          SPAN_ARGS(platform)));
}

void runtime_list_native_folders(Arena *arena, Paths *folders)
{
    CLEANUP(vector_deinit) Installations installations = {0};
    installations_find(OWN_VARIABLES, arena, &installations);
    VECTOR_EACH (installation, &installations)
        folder_list(versions_folder(installation, BASE_FRAMEWORK, arena), arena, folders);

    CLEANUP(vector_deinit) Paths caches = {0}, packages = {0};
    nuget_package_folders(NULL, arena, &caches);
    VECTOR_EACH (cache, &caches)
        folder_list(*cache, arena, &packages);
    VECTOR_EACH (package, &packages)
        add_native_folders_of(*package, arena, folders);
}
