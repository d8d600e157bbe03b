#include "host/packs.h"

#include "base/path.h"
#include "host/deployment.h"
#include "host/nuget.h"
#include "host/runtime.h"

#define STANDARD_LIBRARY "NETStandard.Library"
#define DESKTOP_PACKAGES "microsoft.netframework.referenceassemblies."

static const char *const add_on_names[ADD_ON_COUNT] = {
    [ADD_ON_WINDOWS_DESKTOP] = "Microsoft.WindowsDesktop.App",
    [ADD_ON_ASP_NET] = "Microsoft.AspNetCore.App",
};

typedef struct PackSearch {
    Packs *packs;
    const Framework *target;
    const Installation *installation; /* Null if there is none. */
    Paths package_folders;
    Arena *arena;
} PackSearch;

void packs_deinit(Packs *packs)
{
    vector_deinit(&packs->folders);
}

/* A module that is too old to have a TargetFrameworkAttribute states its framework by mscorlib. */
Framework packs_target(const FrameworkClues *clues, const RuntimeConfig *config, const char *path)
{
    Framework implied = framework_of_core_library(clues);
    if (clues->stated.family)
        return clues->stated;
    if (framework_is_before_desktop_4(&implied))
        return implied;
    if (config->frameworks.count ? config->says_latest_major : clues->runs_on_newest)
        return implied.family == FRAMEWORK_CORE ? implied : (Framework){0};
    if (version_major(config->version))
        return framework_make(FRAMEWORK_CORE, config->version);
    CLEANUP(arena_deinit) Arena arena = {0};
    Framework deployed = framework_of_moniker(deployment_target(path, &arena));
    return deployed.family ? deployed : implied;
}

static bool add_folder(const PackSearch *search, const char *path, bool is_runtime)
{
    if (!path || !file_is_folder(path))
        return false;
    VECTOR_PUSH(&search->packs->folders, (FrameworkFolder){path, is_runtime});
    return true;
}

/* A pack's version starts with the major and minor version of its framework. */
static VersionRange range_of(Version target)
{
    return target ? RANGE_PATCH : RANGE_MAJOR;
}

/* `inner`, in the newest version of a package for `target`; or null. */
static const char *folder_in_package(const PackSearch *search, const char *package, Version target,
                                     const char *inner)
{
    const char *newest =
        version_folder_newest(package, NULL, target, range_of(target), search->arena);
    return newest ? arena_format(search->arena, "%s/%s", newest, inner) : NULL;
}

/* The only folder in `inner` is named after the framework, as in "ref/net8.0". */
static const char *assemblies_in_package(const PackSearch *search, const char *package,
                                         Version target, const char *inner)
{
    const char *parent = folder_in_package(search, package, target, inner);
    CLEANUP(vector_deinit) Paths folders = {0};
    return parent && folder_list(parent, search->arena, &folders) && folders.count
               ? folders.items[0]
               : NULL;
}

static const char *installed_pack(const PackSearch *search, const char *framework)
{
    if (!search->installation)
        return NULL;
    const char *pack =
        arena_format(search->arena, "%s/packs/%s.Ref", search->installation->root, framework);
    return assemblies_in_package(search, pack, search->target->version, "ref");
}

static const char *installed_runtime(const PackSearch *search, const char *framework)
{
    Version target = search->target->version;
    return search->installation ? runtime_newest_framework(search->installation, framework, target,
                                                           range_of(target), search->arena)
                                : NULL;
}

static bool add_reference_pack(const PackSearch *search, const char *framework)
{
    if (add_folder(search, installed_pack(search, framework), false))
        return true;
    const char *name = arena_format(search->arena, "%s.Ref", framework);
    VECTOR_EACH (folder, &search->package_folders) {
        const char *package = nuget_package_in(*folder, name, search->arena);
        if (add_folder(search,
                       assemblies_in_package(search, package, search->target->version, "ref"),
                       false))
            return true;
    }
    return false;
}

static bool add_runtime(const PackSearch *search, const char *framework)
{
    return add_folder(search, installed_runtime(search, framework), true);
}

/* Takes the first installation that has the target framework, or else the first of all. */
static void choose_installation(PackSearch *search, const Installations *installations)
{
    const char *framework =
        search->target->family == FRAMEWORK_STANDARD ? STANDARD_LIBRARY : BASE_FRAMEWORK;
    VECTOR_EACH (installation, installations) {
        search->installation = installation;
        if (installations->count == 1 || installed_runtime(search, framework) ||
            installed_pack(search, framework))
            return;
    }
    search->installation = installations->items;
}

/* Each family has a search, which returns whether it found the base framework. */

static bool add_own_pack(const PackSearch *search, const char *framework)
{
    return search->target->family && add_reference_pack(search, framework);
}

static void add_add_on(const PackSearch *search, const char *name, bool is_needed)
{
    bool has_pack = add_own_pack(search, name);
    if (!add_runtime(search, name) && !has_pack && is_needed)
        search->packs->missing_add_on = name;
}

/* An add-on comes first, as it replaces some of the base framework's facades. */
static bool find_core(const PackSearch *search, const FrameworkClues *clues,
                      const RuntimeConfig *config)
{
    VECTOR_EACH (reference, &config->frameworks)
        if (strcmp(reference->name, BASE_FRAMEWORK) != 0)
            add_add_on(search, reference->name, true);
    for (AddOn add_on = 0; add_on < ADD_ON_COUNT && !config->frameworks.count; add_on++)
        add_add_on(search, add_on_names[add_on], clues->uses_add_on[add_on]);
    bool has_pack = add_own_pack(search, BASE_FRAMEWORK);
    search->packs->has_runtime = add_runtime(search, BASE_FRAMEWORK);
    return has_pack || search->packs->has_runtime;
}

/* Version 2.0 has an older kind of package, and 1.x has none that holds all of it. */
static bool find_standard(const PackSearch *search)
{
    if (add_reference_pack(search, STANDARD_LIBRARY))
        return true;
    VECTOR_EACH (folder, &search->package_folders) {
        const char *package = nuget_package_in(*folder, STANDARD_LIBRARY, search->arena);
        const char *inner = "build/netstandard2.0/ref";
        if (add_folder(search, folder_in_package(search, package, search->target->version, inner),
                       false))
            return true;
    }
    return false;
}

/* "net472" gives 4.7.2. */
static Version desktop_version(Span short_name)
{
    uint32_t parts[3] = {0};
    for (size_t i = 0; i < COUNT_OF(parts) && isdigit(span_at(short_name, strlen("net") + i)); i++)
        parts[i] = (uint32_t)span_at(short_name, strlen("net") + i) - '0';
    return version_make(parts[0], parts[1], parts[2]);
}

/* Versions 2.0 to 3.5 share one mscorlib, and so do all from 4.0. */
static bool desktop_serves(const Framework *target, Version version)
{
    if (!target->or_later)
        return version == target->version;
    return version >= target->version &&
           version_major(version) / 2 == version_major(target->version) / 2;
}

static bool find_desktop(const PackSearch *search)
{
    CLEANUP(vector_deinit) Paths packages = {0};
    VECTOR_EACH (folder, &search->package_folders)
        folder_list(*folder, search->arena, &packages);
    const char *latest = NULL;
    Version latest_version = 0;
    VECTOR_EACH (package, &packages) {
        Span name = path_name(span_of(*package));
        Version version = span_take(&name, SPAN(DESKTOP_PACKAGES)) ? desktop_version(name) : 0;
        if (version > latest_version && desktop_serves(search->target, version)) {
            latest = *package;
            latest_version = version;
        }
    }
    if (!latest ||
        !add_folder(search, assemblies_in_package(search, latest, 0, "build/.NETFramework"), false))
        return false;
    const char *folder = VECTOR_LAST(&search->packs->folders)->path;
    add_folder(search, arena_format(search->arena, "%s/Facades", folder), false);
    return true;
}

void packs_find(Packs *packs, const Framework *target, const FrameworkClues *clues,
                const RuntimeConfig *config, const char *path, Arena *arena)
{
    CLEANUP(vector_deinit) Installations installations = {0};
    CLEANUP(vector_deinit) Paths package_folders = {0};
    installations_find(OWN_VARIABLES, arena, &installations);
    nuget_package_folders(path_folder(arena, path), arena, &package_folders);
    PackSearch search = {packs, target, NULL, package_folders, arena};
    choose_installation(&search, &installations);
    if (target->family == FRAMEWORK_STANDARD)
        packs->has_base = find_standard(&search);
    else if (target->family == FRAMEWORK_DESKTOP)
        packs->has_base = find_desktop(&search);
    else if (target->family != FRAMEWORK_OTHER && !config->is_self_contained)
        packs->has_base = find_core(&search, clues, config);
}
