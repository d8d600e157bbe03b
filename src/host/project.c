#include "host/project.h"

#include "host/json_file.h"
#include "host/launch_profile.h"
#include "host/tool.h"
#include "os/file.h"
#include "os/real_path.h"

static bool has_extension(const char *path, const char *extension)
{
    Span name = path_name(span_of(path));
    return span_equal_in_any_case(span_skip(name, span_find_last(name, '.')), span_of(extension));
}

static bool is_project_file(const char *path)
{
    return has_extension(path, ".csproj") || has_extension(path, ".vbproj") ||
           has_extension(path, ".fsproj") || has_extension(path, ".ilproj");
}

bool path_is_project(const char *path)
{
    return file_is_folder(path) ||
           (file_exists(path) && (is_project_file(path) || has_extension(path, ".cs")));
}

static const char *project_in(const char *folder, Arena *arena, Error *error)
{
    CLEANUP(vector_deinit) Paths files = {0};
    folder_list(folder, arena, &files);
    VECTOR_REMOVE_IF(file, &files, !is_project_file(*file));
    if (files.count == 1)
        return files.items[0];
    error_format(error, "the folder %s has %s", folder,
                 files.count ? "several projects; name one" : "no project");
    return NULL;
}

/* MSBuild writes the properties that were asked for as JSON, after any warnings. */
static json_t *properties_in(Span output, Error *error)
{
    Span before = span_make(output.data, span_search(output, SPAN("\"Properties\":")));
    json_t *all = json_read_lenient(span_skip(output, span_find_last(before, '{')), error);
    json_t *properties = json_incref(json_object_get(all, "Properties"));
    json_decref(all);
    if (!properties)
        error_format(error, "dotnet build does not say what it has built");
    return properties;
}

typedef struct BuildResult {
    const char *assembly, *folder, *frameworks, *kind;
} BuildResult;

/* `framework` may be null. */
static bool build(const char *host, const char *path, const char *framework, Arena *arena,
                  BuildResult *result, Error *error)
{
    const char *words[] = {
        host,
        "build",
        path,
        "--disable-build-servers",
        "-t:Build",
        "-getProperty:TargetPath,RunWorkingDirectory,TargetFrameworks,OutputType",
        framework ? "--framework" : NULL,
        framework,
        NULL};
    CLEANUP(buffer_deinit) Buffer output = {0};
    json_t *properties =
        tool_run(words, path_folder(arena, path), (Cancellation){0}, &output, error)
            ? properties_in(buffer_span(&output), error)
            : NULL;
    *result = (BuildResult){
        arena_string(arena, span_of(json_member_text(properties, "TargetPath"))),
        arena_string(arena, span_of(json_member_text(properties, "RunWorkingDirectory"))),
        arena_string(arena, span_of(json_member_text(properties, "TargetFrameworks"))),
        arena_string(arena, span_of(json_member_text(properties, "OutputType")))};
    json_decref(properties);
    return properties;
}

static bool build_for_first_framework(const char *path, Arena *arena, BuildResult *result,
                                      Error *error)
{
    const char *host = tool_find_sdk(arena, error);
    if (!host || !build(host, path, NULL, arena, result, error))
        return false;
    Span frameworks = span_of(result->frameworks);
    return *result->assembly ||
           build(host, path, arena_string(arena, span_trim(span_split(&frameworks, ';'))), arena,
                 result, error);
}

bool project_build(const char *path, Arena *arena, const Notices *notices, BuiltProject *built,
                   Error *error)
{
    path = file_is_folder(path) ? project_in(path, arena, error) : path;
    if (!path)
        return false;
    notice(notices, "building %s", path);
    const char *whole = path_from_root(arena, path);
    BuildResult result;
    if (!build_for_first_framework(whole, arena, &result, error))
        return FAIL_WITHIN(error, "cannot build %s", path);
    if (span_equal_in_any_case(span_of(result.kind), SPAN("Library")))
        return FAIL(error, "%s is a library; to debug its tests, give the command: -- dotnet test",
                    path);
    *built = (BuiltProject){
        result.assembly, *result.folder ? path_beside(arena, whole, span_of(result.folder)) : NULL,
        has_extension(path, ".cs") ? path_with_extension(arena, whole, ".run.json")
                                   : path_beside(arena, whole, SPAN(LAUNCH_PROFILES))};
    return true;
}
