#include "analysis/references/references.h"
#include "base/path.h"
#include "host/runtime.h"
#include "ngen/app.h"
#include "ngen/assembly.h"
#include "ngen/batch.h"
#include "ngen/crossgen.h"
#include "ngen/package.h"
#include "os/real_path.h"

static Span il_of(const NgenFile *file)
{
    return file->is_installed ? file->original.assembly : file->mapped.bytes;
}

/* Deciding. */

static void choose_code(const Module *module, NgenChoice choice, NgenOutcome *outcome)
{
    outcome->recipe.is_debuggable = choice == NGEN_DEBUGGABLE;
    outcome->reason = choice == NGEN_DEBUGGABLE ? "--debug says so" : "--optimize says so";
    if (choice == NGEN_AS_ATTRIBUTE_SAYS)
        outcome->recipe.is_debuggable = assembly_wants_debuggable_code(module, &outcome->reason);
}

static bool is_up_to_date(const NgenFile *file, NgenRecipe recipe)
{
    Image image;
    Error ignored;
    if (!file->is_installed || !image_init(&image, file->mapped.bytes, &ignored))
        return false;
    ImageTarget target = image_target(&image);
    return platform_equal(file->platform, (Platform){target.system, span_of(target.cpu)}) &&
           file->image.recipe.major_version == recipe.major_version &&
           file->image.recipe.is_debuggable == recipe.is_debuggable;
}

/* A file that cannot be precompiled is at fault only if the user named it. */
static bool pass_over(const NgenFile *file, NgenOutcome *outcome, Error *error)
{
    outcome->result = NGEN_PASSED_OVER;
    outcome->reason = arena_string(&file->workspace->arena, span_of(error->message));
    return !file->given || FAIL_WITHIN(error, "%s", path_for_display(file->path));
}

static bool plan(NgenFile *file, const NgenRequest *request, NgenOutcome *outcome, Error *error)
{
    Arena *arena = &file->workspace->arena;
    if (!ngen_file_read(file, error))
        return false;
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, il_of(file), error) || !assembly_check_compilable(&module, error))
        return pass_over(file, outcome, error);
    if (!file->app)
        file->app = app_of(arena, file->given, file->path, error);
    if (!file->app || !app_platform(arena, file->app, request->platform, &file->platform, error))
        return false;
    if (!assembly_check_architecture(&module, file->platform.architecture, error))
        return pass_over(file, outcome, error);
    if (!runtime_major_version(path_for_display(file->app), &outcome->recipe.major_version, error))
        return false;
    if (!platform_equal(file->platform, platform_own()))
        outcome->other_platform = platform_identifier(file->platform, arena);
    choose_code(&module, request->choice, outcome);
    outcome->result = is_up_to_date(file, outcome->recipe) ? NGEN_UP_TO_DATE : NGEN_PRECOMPILED;
    return true;
}

/* Compiling. */

/* crossgen2 builds in some facts of the core library, which differs between platforms. An app that
 * is self-contained has its own. */
static bool add_foreign_framework(References *references, const NgenFile *file, uint32_t major,
                                  const Notices *notices, Error *error)
{
    Arena *arena = &file->workspace->arena;
    if (platform_equal(file->platform, platform_own()) ||
        file_exists(path_beside(arena, file->app, SPAN("System.Private.CoreLib.dll"))))
        return true;
    const char *platform = platform_identifier(file->platform, arena);
    const char *package = runtime_package_folder(platform, major, file->workspace, notices, error);
    if (!package)
        return false;
    const char *files = arena_format(arena, "%s/runtimes/%s", package, platform);
    references_add_folder_of(references, arena_format(arena, "%s/lib/net%u.0/", files, major));
    references_add_folder_of(references, arena_format(arena, "%s/native/", files));
    return true;
}

/* The first of two references with one name wins, and an app's own come before the framework's. */
static bool compile(const NgenFile *file, const Crossgen *crossgen, CrossgenJob job,
                    const Notices *notices, Error *error)
{
    CLEANUP(references_release) References *references = references_create();
    references_add_folder_of(references, file->app);
    if (!add_foreign_framework(references, file, crossgen->major_version, notices, error))
        return false;
    references_add_input(references, file->app);
    references_add_folder_of(references, file->path);
    CLEANUP(vector_deinit) Paths paths = {0};
    references_list_files(references, &paths);
    job.references = paths;
    return crossgen_compile(crossgen, &job, error);
}

/* The .ilk-original file is replaced before the assembly is. It lists the old image too, so that
 * uninstall still works if ilk dies between the two. */
static bool add_image_and_original(NgenBatch *batch, const NgenFile *file, const char *image,
                                   NgenRecipe recipe, Error *error)
{
    CLEANUP(module_deinit) Module compiled = {0};
    if (!module_init(&compiled, image, error))
        return false;
    KnownImage images[] = {known_image_of(compiled.file.bytes, recipe), file->image};
    CLEANUP(buffer_deinit) Buffer original = {0};
    original_write(&original, il_of(file), images, file->is_installed ? 2 : 1);
    Destination kept = {original_path(&batch->arena, path_for_display(file->path)),
                        .model = file->path, .replaces_link = true, .may_be_input = true};
    batch_replace(batch, file, compiled.file.bytes);
    replacement_add(&batch->replacement, kept, buffer_span(&original));
    return true;
}

/* crossgen2 takes a file's stem for its assembly's name, and insists on a usual extension. */
static bool prepare(NgenBatch *batch, const NgenFile *file, const NgenRequest *request,
                    Crossgen *crossgen, NgenRecipe recipe, Error *error)
{
    Workspace *workspace = file->workspace;
    Span name = path_name(span_of(file->path));
    const char *input_name = arena_format(&batch->arena, "%.*s.dll", SPAN_ARGS(path_stem(name)));
    const char *input = workspace_write(workspace, input_name, il_of(file), error);
    if (!input)
        return false;
    if (crossgen->major_version != recipe.major_version &&
        !crossgen_find(crossgen, recipe.major_version, request, workspace, error))
        return false;
    const char *image =
        arena_format(&batch->arena, "%s/%.*s.out", workspace->scratch, SPAN_ARGS(name));
    CrossgenJob job = {input, image, .platform = file->platform,
                       .is_debuggable = recipe.is_debuggable};
    return (compile(file, crossgen, job, request->notices, error) &&
            add_image_and_original(batch, file, image, recipe, error)) ||
           FAIL_WITHIN(error, "cannot precompile %s", path_for_display(file->path));
}

static bool prepare_all(NgenBatch *batch, const NgenRequest *request, NgenOutcome *outcomes,
                        Error *error)
{
    NgenFile *files = batch->files.items;
    Crossgen crossgen = {0};
    for (size_t i = 0; i < batch->files.count; i++)
        if (!plan(&files[i], request, &outcomes[i], error))
            return false;
    for (size_t i = 0; i < batch->files.count; i++)
        if (outcomes[i].result == NGEN_PRECOMPILED &&
            !prepare(batch, &files[i], request, &crossgen, outcomes[i].recipe, error))
            return false;
    for (size_t i = 0; i < batch->files.count; i++)
        if (outcomes[i].result == NGEN_PRECOMPILED && !ngen_file_check_unchanged(&files[i], error))
            return false;
    return true;
}

bool ngen_install(const NgenRequest *request, NgenReport *report, Error *error)
{
    CLEANUP(batch_deinit) NgenBatch batch = {0};
    VECTOR_EACH (path, &request->paths)
        if (!batch_add(&batch, request, *path, error))
            return false;
    NgenOutcome *outcomes = ARENA_NEW(&batch.arena, NgenOutcome, batch.files.count);
    if (!batch_lock_folders(&batch, error) || !prepare_all(&batch, request, outcomes, error) ||
        !replacement_commit(&batch.replacement, error))
        return false;
    for (size_t i = 0; i < batch.files.count; i++)
        ngen_report_add(report, &batch.files.items[i], outcomes[i]);
    return true;
}
