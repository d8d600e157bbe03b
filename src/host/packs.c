#include "host/packs.h"

#include "base/path.h"

#define DESKTOP_PACKAGES "microsoft.netframework.referenceassemblies."

static const char *const add_on_names[ADD_ON_COUNT] = {
    [ADD_ON_WINDOWS_DESKTOP] = "Microsoft.WindowsDesktop.App",
    [ADD_ON_ASP_NET] = "Microsoft.AspNetCore.App",
};

typedef struct Search {
    Packs *packs;
    const Framework *target;
    const char *root; /* Of the installed .NET; or null. */
    const char *cache;
    Arena *arena;
} Search;

void packs_deinit(Packs *packs)
{
    vector_deinit(&packs->folders);
}

/* A module that is too old to have a TargetFrameworkAttribute states its framework by mscorlib. */
Framework packs_target(const FrameworkClues *clues, const RuntimeRequest *request, const char *path)
{
    Framework implied = framework_of_core_library(clues);
    if (clues->stated.family)
        return clues->stated;
    if (framework_is_before_desktop_4(&implied))
        return implied;
    if (request->frameworks.count ? request->takes_newest : clues->runs_on_newest)
        return implied.family == FRAMEWORK_CORE ? implied : (Framework){0};
    if (version_major(request->version))
        return framework_make(FRAMEWORK_CORE, request->version);
    CLEANUP(arena_deinit) Arena arena = {0};
    Framework deployed = framework_of_moniker(deployment_target(path, &arena));
    return deployed.family ? deployed : implied;
}

static bool add_folder(const Search *search, const char *path, bool is_runtime)
{
    if (!path || !file_is_folder(path))
        return false;
    VECTOR_PUSH(&search->packs->folders, (FrameworkFolder){path, is_runtime});
    return true;
}

/* Of the folders in `parent`, which are named after versions, the latest; or null. With a `series`,
 * only those of the same major and minor version count. */
static const char *latest_in(const Search *search, const char *parent, Version series)
{
    CLEANUP(vector_deinit) Paths folders = {0};
    folder_list(parent, search->arena, &folders);
    const char *latest = NULL;
    VECTOR_EACH (folder, &folders) {
        Version version = version_of_folder(*folder);
        if ((!series || version_major_and_minor(version) == version_major_and_minor(series)) &&
            (!latest || version > version_of_folder(latest)))
            latest = *folder;
    }
    return latest;
}

/* Adds the only folder that `inner`, within the latest version of a package, has. It is named after
 * the framework, as in "ref/net8.0". */
static bool add_package(const Search *search, const char *package, Version series,
                        const char *inner)
{
    const char *latest = latest_in(search, package, series);
    return latest &&
           add_folder(search,
                      latest_in(search, arena_format(search->arena, "%s/%s", latest, inner), 0),
                      false);
}

static const char *cached_package(const Search *search, const char *name)
{
    Span spelled = span_of(name);
    char *folded = ARENA_NEW(search->arena, char, spelled.size + 1);
    for (size_t i = 0; i < spelled.size; i++)
        folded[i] = (char)tolower(span_at(spelled, i));
    return arena_format(search->arena, "%s/%s", search->cache, folded);
}

static bool add_reference_pack(const Search *search, const char *framework)
{
    const char *pack = arena_format(search->arena, "%s.Ref", framework);
    Version series = search->target->version;
    return (search->root &&
            add_package(search, arena_format(search->arena, "%s/packs/%s", search->root, pack),
                        series, "ref")) ||
           add_package(search, cached_package(search, pack), series, "ref");
}

static bool add_runtime(const Search *search, const char *framework)
{
    if (!search->root)
        return false;
    const char *versions = arena_format(search->arena, "%s/shared/%s", search->root, framework);
    return add_folder(search, latest_in(search, versions, search->target->version), true);
}

/* Each family has a search, which returns whether it found the base framework. */

static bool add_own_pack(const Search *search, const char *framework)
{
    return search->target->family && add_reference_pack(search, framework);
}

static void add_add_on(const Search *search, const char *name, bool is_needed)
{
    bool has_pack = add_own_pack(search, name);
    if (!add_runtime(search, name) && !has_pack && is_needed)
        search->packs->missing_add_on = name;
}

/* An add-on comes first, as it replaces some of the base framework's facades. */
static bool find_core(const Search *search, const FrameworkClues *clues,
                      const RuntimeRequest *request)
{
    VECTOR_EACH (name, &request->frameworks)
        if (strcmp(*name, BASE_FRAMEWORK) != 0)
            add_add_on(search, *name, true);
    for (AddOn add_on = 0; add_on < ADD_ON_COUNT && !request->frameworks.count; add_on++)
        add_add_on(search, add_on_names[add_on], clues->uses_add_on[add_on]);
    bool has_pack = add_own_pack(search, BASE_FRAMEWORK);
    search->packs->has_runtime = add_runtime(search, BASE_FRAMEWORK);
    return has_pack || search->packs->has_runtime;
}

/* Version 2.0 has an older kind of package, and 1.x has none that holds all of it. */
static bool find_standard(const Search *search)
{
    if (add_reference_pack(search, "NETStandard.Library"))
        return true;
    const char *package =
        latest_in(search, cached_package(search, "NETStandard.Library"), search->target->version);
    return package &&
           add_folder(search, arena_format(search->arena, "%s/build/netstandard2.0/ref", package),
                      false);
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

static bool find_desktop(const Search *search)
{
    CLEANUP(vector_deinit) Paths packages = {0};
    folder_list(search->cache, search->arena, &packages);
    const char *latest = NULL; /* The order of the names is that of the versions. */
    VECTOR_EACH (package, &packages) {
        Span name = path_name(span_of(*package));
        if (span_take(&name, SPAN(DESKTOP_PACKAGES)) &&
            desktop_serves(search->target, desktop_version(name)))
            latest = *package;
    }
    if (!latest || !add_package(search, latest, 0, "build/.NETFramework"))
        return false;
    const char *folder = VECTOR_LAST(&search->packs->folders)->path;
    add_folder(search, arena_format(search->arena, "%s/Facades", folder), false);
    return true;
}

void packs_find(Packs *packs, const Framework *target, const FrameworkClues *clues,
                const RuntimeRequest *request, Arena *arena)
{
    Search search = {packs, target, deployment_root(arena), deployment_package_cache(arena), arena};
    if (target->family == FRAMEWORK_STANDARD)
        packs->has_base = find_standard(&search);
    else if (target->family == FRAMEWORK_DESKTOP)
        packs->has_base = find_desktop(&search);
    else if (target->family != FRAMEWORK_OTHER && !request->is_self_contained)
        packs->has_base = find_core(&search, clues, request);
}
