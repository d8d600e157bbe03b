#include "ngen/app.h"

#include "base/path.h"
#include "format/pe/bundle.h"
#include "host/deployment.h"
#include "host/runtime_config.h"
#include "os/real_path.h"

static bool check_not_bundle(Span apphost, Error *error)
{
    CLEANUP(vector_deinit) BundledFiles bundled = {0};
    return bundle_read(apphost, &bundled, error) &&
           (!bundled.count || FAIL(error, "it is a single-file app, whose assemblies cannot be "
                                          "replaced; publish it with PublishReadyToRun"));
}

const char *app_assembly_at(Arena *arena, const char *given, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (!mapped_file_init(&file, given, error))
        return NULL;
    const char *path = path_absolute(arena, given);
    if (!is_apphost(file.bytes))
        return path;
    const char *assembly = path_of_hosted_assembly(arena, path);
    if (check_not_bundle(file.bytes, error) &&
        (file_exists(assembly) ||
         FAIL(error, "it is an apphost, but there is no %s", path_for_display(assembly))))
        return path_absolute(arena, assembly);
    error_prefix(error, "%s", given);
    return NULL;
}

static void add_apps_beside(Arena *arena, const char *path, Paths *apps)
{
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(path_absolute(arena, path_folder(arena, path)), arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_ends_with(span_of(*entry), SPAN(".dll")) &&
            file_exists(path_with_extension(arena, *entry, RUNTIME_CONFIG)))
            VECTOR_PUSH(apps, *entry);
}

const char *app_of(Arena *arena, const char *given, const char *assembly, Error *error)
{
    const char *config = path_with_extension(arena, assembly, RUNTIME_CONFIG);
    if (file_exists(config))
        return assembly;

    /* A library that is linked into an app's folder is part of that app. */
    CLEANUP(vector_deinit) Paths apps = {0};
    add_apps_beside(arena, given, &apps);
    if (!apps.count)
        add_apps_beside(arena, assembly, &apps);
    if (apps.count == 1)
        return apps.items[0];

    if (apps.count)
        error_format(error,
                     "it has no runtimeconfig.json, and may belong to %.*s or %.*s; name the app, "
                     "with --with-dependencies",
                     SPAN_ARGS(path_name(span_of(apps.items[0]))),
                     SPAN_ARGS(path_name(span_of(apps.items[1]))));
    else
        error_format(error, "there is no %.*s to name its .NET version, and no app in its folder",
                     SPAN_ARGS(path_name(span_of(config))));
    error_prefix(error, "%s", given);
    return NULL;
}

static bool is_known_platform(Platform platform, Arena *arena)
{
    static const char *const known[] = {"linux-x64", "linux-arm64", "win-x64",
                                        "win-arm64", "osx-x64",     "osx-arm64"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(platform_identifier(platform, arena), known[i]) == 0)
            return true;
    return false;
}

bool app_platform(Arena *arena, const char *app, const char *wanted, Platform *platform,
                  Error *error)
{
    const char *path = path_for_display(app);
    Span built_for = deployment_platform(path, arena), name = wanted ? span_of(wanted) : built_for;
    *platform = platform_named(name);
    if (!is_known_platform(*platform, arena))
        return FAIL(
            error,
            "ilk precompiles for Linux, Windows and macOS on x64 and Arm64, and not for %.*s",
            SPAN_ARGS(name));
    return !built_for.size || platform_equal(*platform, platform_named(built_for)) ||
           FAIL(error, "%s is built for %.*s, where code for %s would not load", path,
                SPAN_ARGS(built_for), wanted);
}
