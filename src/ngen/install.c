#include "analysis/references/references.h"
#include "base/path.h"
#include "ngen/app.h"
#include "ngen/assembly.h"
#include "ngen/batch.h"
#include "ngen/crossgen.h"
#include "os/real_path.h"

static Span il_of(const Subject *subject)
{
    return subject->is_installed ? subject->original.assembly : subject->file.bytes;
}

/* Deciding. */

static void choose_code(const Module *module, NgenChoice choice, NgenOutcome *outcome)
{
    outcome->recipe.is_debuggable = choice == NGEN_DEBUGGABLE;
    outcome->reason = choice == NGEN_DEBUGGABLE ? "--debug says so" : "--optimize says so";
    if (choice == NGEN_AS_ATTRIBUTE_SAYS)
        outcome->recipe.is_debuggable = assembly_wants_debuggable_code(module, &outcome->reason);
}

static bool is_up_to_date(const Subject *subject, NgenRecipe recipe)
{
    return subject->is_installed && subject->image.recipe.major_version == recipe.major_version &&
           subject->image.recipe.is_debuggable == recipe.is_debuggable;
}

/* A file that cannot be precompiled is at fault only if the user named it. */
static bool plan(Subject *subject, NgenChoice choice, NgenOutcome *outcome, Error *error)
{
    Arena *arena = &subject->workspace->arena;
    if (!subject_read(subject, error))
        return false;
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, il_of(subject), error) ||
        !assembly_check_compilable(&module, error)) {
        outcome->result = NGEN_PASSED_OVER;
        outcome->reason = arena_string(arena, span_of(error->message));
        return !subject->given || FAIL_WITHIN(error, "%s", path_for_display(subject->path));
    }
    if (!subject->app)
        subject->app = app_of(arena, subject->given, subject->path, error);
    if (!subject->app || !app_runtime(arena, subject->app, &outcome->recipe.major_version, error))
        return false;
    choose_code(&module, choice, outcome);
    outcome->result = is_up_to_date(subject, outcome->recipe) ? NGEN_UP_TO_DATE : NGEN_PRECOMPILED;
    return true;
}

/* Compiling. */

static bool compile(const Subject *subject, const Crossgen *crossgen, CrossgenJob job, Error *error)
{
    CLEANUP(references_release) References *references = references_create();
    references_add_input(references, subject->app);
    references_add_folder_of(references, subject->path);
    CLEANUP(vector_deinit) Paths files = {0};
    references_list_files(references, &files);
    job.references = files;
    return crossgen_compile(crossgen, &job, error);
}

/* The original takes its place before the new image does, so it must know the old image too. */
static bool add_image_and_original(Batch *batch, const Subject *subject, const char *image,
                                   NgenRecipe recipe, Error *error)
{
    CLEANUP(module_deinit) Module compiled = {0};
    if (!module_init(&compiled, image, error))
        return false;
    KnownImage images[] = {known_image_of(compiled.file.bytes, recipe), subject->image};
    CLEANUP(buffer_deinit) Buffer original = {0};
    original_write(&original, il_of(subject), images, subject->is_installed ? 2 : 1);
    Destination kept = {original_path(&batch->arena, path_for_display(subject->path)),
                        .model = subject->path, .replaces_link = true, .may_be_input = true};
    batch_replace(batch, subject, compiled.file.bytes);
    replacement_add(&batch->replacement, kept, buffer_span(&original));
    return true;
}

/* crossgen2 takes a file's stem for its assembly's name, and insists on a usual extension. */
static bool prepare(Batch *batch, const Subject *subject, const NgenRequest *request,
                    Crossgen *crossgen, NgenRecipe recipe, Error *error)
{
    Workspace *workspace = subject->workspace;
    Span name = path_name(span_of(subject->path));
    const char *input_name = arena_format(&batch->arena, "%.*s.dll", SPAN_ARGS(path_stem(name)));
    const char *input = workspace_write(workspace, input_name, il_of(subject), error);
    if (!input)
        return false;
    if (crossgen->major_version != recipe.major_version &&
        !crossgen_find(crossgen, recipe.major_version, request, workspace, error))
        return false;
    const char *image =
        arena_format(&batch->arena, "%s/%.*s.out", workspace->scratch, SPAN_ARGS(name));
    CrossgenJob job = {input, image, .is_debuggable = recipe.is_debuggable};
    return (compile(subject, crossgen, job, error) &&
            add_image_and_original(batch, subject, image, recipe, error)) ||
           FAIL_WITHIN(error, "cannot precompile %s", path_for_display(subject->path));
}

static bool prepare_all(Batch *batch, const NgenRequest *request, NgenOutcome *outcomes,
                        Error *error)
{
    Subject *subjects = batch->subjects.items;
    Crossgen crossgen = {0};
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (!plan(&subjects[i], request->choice, &outcomes[i], error))
            return false;
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (outcomes[i].result == NGEN_PRECOMPILED &&
            !prepare(batch, &subjects[i], request, &crossgen, outcomes[i].recipe, error))
            return false;
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (outcomes[i].result == NGEN_PRECOMPILED && !subject_check_unchanged(&subjects[i], error))
            return false;
    return true;
}

bool ngen_install(const NgenRequest *request, NgenReport *report, Error *error)
{
    CLEANUP(batch_deinit) Batch batch = {0};
    VECTOR_EACH (path, &request->paths)
        if (!batch_add(&batch, request, *path, error))
            return false;
    NgenOutcome *outcomes = ARENA_NEW(&batch.arena, NgenOutcome, batch.subjects.count);
    if (!batch_hold(&batch, error) || !prepare_all(&batch, request, outcomes, error) ||
        !replacement_commit(&batch.replacement, error))
        return false;
    for (size_t i = 0; i < batch.subjects.count; i++)
        ngen_report_add(report, &batch.subjects.items[i], outcomes[i]);
    return true;
}
