#include "ngen/crossgen.h"

#include "format/metadata/version.h"
#include "host/runtime.h"
#include "host/tool.h"
#include "ngen/package.h"
#include "os/real_path.h"

static bool run(const Crossgen *crossgen, const Paths *arguments, Buffer *output, Error *error)
{
    CLEANUP(vector_deinit) Paths words = {0};
    if (crossgen->host)
        VECTOR_PUSH(&words, crossgen->host);
    VECTOR_PUSH(&words, crossgen->program);
    VECTOR_EACH (argument, arguments)
        VECTOR_PUSH(&words, *argument);
    VECTOR_PUSH(&words, NULL);
    return tool_run(words.items, ".", (Cancellation){0}, output, error);
}

/* `place` is crossgen2 itself, its folder or its package. It may be a native program or a .dll. */
static const char *program_at(const char *place, Arena *arena)
{
    static const char *const names[] = {"tools/crossgen2",     "tools/crossgen2.exe",
                                        "tools/crossgen2.dll", "crossgen2",
                                        "crossgen2.exe",       "crossgen2.dll"};
    if (file_is_regular(place))
        return place;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = arena_format(arena, "%s/%s", place, names[i]);
        if (file_is_regular(path))
            return path;
    }
    return NULL;
}

static bool locate(Crossgen *crossgen, const char *place, Arena *arena, Error *error)
{
    crossgen->program = program_at(path_from_root(arena, place), arena);
    if (!crossgen->program)
        return FAIL(error, "there is no crossgen2 at %s", place);
    if (!span_ends_with(span_of(crossgen->program), SPAN(".dll")))
        return true;
    crossgen->host = runtime_dotnet_for(crossgen->program, OWN_VARIABLES, arena);
    return crossgen->host || FAIL(error, "there is no dotnet in DOTNET_ROOT or on PATH to run it");
}

/* The runtime silently ignores code that was precompiled for another version. */
static bool check_version(const Crossgen *crossgen, Error *error)
{
    const char *flag = "--version";
    CLEANUP(buffer_deinit) Buffer output = {0};
    if (!run(crossgen, &(Paths){.items = &flag, .count = 1}, &output, error))
        return false;
    uint32_t major = version_major(version_of(span_trim(buffer_span(&output))));
    if (!major)
        return FAIL(error, "%s does not give its version as crossgen2 does", crossgen->program);
    return major == crossgen->major_version ||
           FAIL(error, "%s is for .NET %u, but the app runs on .NET %u", crossgen->program, major,
                crossgen->major_version);
}

bool crossgen_find(Crossgen *crossgen, uint32_t major_version, const NgenRequest *request,
                   Workspace *workspace, Error *error)
{
    *crossgen = (Crossgen){.major_version = major_version};
    if (request->crossgen)
        return (locate(crossgen, request->crossgen, &workspace->arena, error) &&
                check_version(crossgen, error)) ||
               FAIL_WITHIN(error, "--crossgen");
    const char *package =
        crossgen_package_folder(major_version, workspace, request->notices, error);
    return package && locate(crossgen, package, &workspace->arena, error);
}

static void add_option(Paths *arguments, const char *name, const char *value)
{
    VECTOR_PUSH(arguments, name);
    VECTOR_PUSH(arguments, value);
}

bool crossgen_compile(const Crossgen *crossgen, const CrossgenJob *job, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths arguments = {0};
    VECTOR_PUSH(&arguments, job->input);
    VECTOR_PUSH(&arguments, job->is_debuggable ? "--Od" : "-O");
    add_option(&arguments, "-o", job->output);
    add_option(&arguments, "--targetos", job->platform.system);
    add_option(&arguments, "--targetarch", arena_string(&arena, job->platform.architecture));
    VECTOR_EACH (reference, &job->references)
        add_option(&arguments, "-r", *reference);
    CLEANUP(buffer_deinit) Buffer output = {0};
    return run(crossgen, &arguments, &output, error);
}
