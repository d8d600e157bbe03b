#include "ngen/app.h"

#include "base/path.h"
#include "format/pe/bundle.h"
#include "host/deployment.h"
#include "host/runtime.h"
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
    if (span_starts_with(file.bytes, SPAN("MZ")) || !is_apphost(file.bytes))
        return path;
    const char *assembly = arena_format(arena, "%s.dll", path);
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

/* Linux has a name for each distribution, so the other systems are the shorter list. */
static bool is_linux_x64(Span platform)
{
    static const char *const others[] = {"win", "osx", "maccatalyst", "ios", "freebsd"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_starts_with(platform, span_of(others[i])))
            return false;
    return span_find(platform, '-') == platform.size || span_ends_with(platform, SPAN("-x64"));
}

bool app_runtime(Arena *arena, const char *app, uint32_t *major_version, Error *error)
{
    const char *path = path_for_display(app);
    Span platform = deployment_platform(path, arena);
    if (!is_linux_x64(platform))
        return FAIL(error, "%s is built for %.*s, where code for linux-x64 would not load", path,
                    SPAN_ARGS(platform));
    return runtime_major_version(path, major_version, error);
}
