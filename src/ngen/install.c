#include "base/path.h"
#include "metadata/references.h"
#include "ngen/app.h"
#include "ngen/assembly.h"
#include "ngen/batch.h"
#include "ngen/crossgen.h"

/* What is to be done about one subject. */
typedef struct Step {
    NgenOutcome outcome;
    const char *staged_image, *staged_original; /* Null unless it has been compiled. */
} Step;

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
    Arena *arena = &subject->staging->arena;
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

static bool compile(const Subject *subject, const Crossgen *crossgen, const char *input,
                    const Step *step, Error *error)
{
    CLEANUP(references_release) References *references = references_create();
    references_add_input(references, subject->app);
    references_add_folder_of(references, subject->path);
    CLEANUP(vector_deinit) Paths files = {0};
    references_list_files(references, &files);
    CrossgenJob job = {input, step->staged_image, files, step->outcome.recipe.is_debuggable};
    return crossgen_compile(crossgen, &job, error);
}

/* The original takes its place before the new image does, so it must know the old image too. */
static bool stage_original(const Subject *subject, Step *step, Error *error)
{
    CLEANUP(module_deinit) Module compiled = {0};
    if (!module_init(&compiled, step->staged_image, error))
        return false;
    KnownImage images[] = {known_image_of(compiled.file.bytes, step->outcome.recipe),
                           subject->image};
    CLEANUP(buffer_deinit) Buffer file = {0};
    original_write(&file, il_of(subject), images, subject->is_installed ? 2 : 1);
    step->staged_original = subject_stage(subject, ".kept", buffer_span(&file), error);
    return step->staged_original;
}

/* crossgen2 takes a file's stem for its assembly's name, and insists on a usual extension. */
static bool prepare(const Subject *subject, const NgenRequest *request, Crossgen *crossgen,
                    Step *step, Error *error)
{
    Staging *staging = subject->staging;
    Span name = path_name(span_of(subject->path));
    const char *input_name = arena_format(&staging->arena, "%.*s.dll", SPAN_ARGS(path_stem(name)));
    const char *input = staging_write(staging, input_name, il_of(subject), error);
    if (!input)
        return false;
    uint32_t major = step->outcome.recipe.major_version;
    if (crossgen->major_version != major &&
        !crossgen_find(crossgen, major, request, staging, error))
        return false;
    step->staged_image =
        arena_format(&staging->arena, "%s/%.*s.out", staging->scratch, SPAN_ARGS(name));
    return (compile(subject, crossgen, input, step, error) &&
            stage_original(subject, step, error)) ||
           FAIL_WITHIN(error, "cannot precompile %s", path_for_display(subject->path));
}

/* Replacing. */

static bool replace(const Subject *subject, const Step *step, Error *error)
{
    const char *kept = original_path(&subject->staging->arena, subject->path);
    if (!staging_place(subject->staging, step->staged_original, kept, subject->path, error))
        return false;
    if (staging_place(subject->staging, step->staged_image, subject->path, subject->path, error))
        return true;
    Error second;
    if (!subject->is_installed && !file_remove(kept, &second))
        error_prefix(error, "%s", second.message);
    return false;
}

static bool prepare_all(Batch *batch, const NgenRequest *request, Step *steps, Error *error)
{
    Subject *subjects = batch->subjects.items;
    Crossgen crossgen = {0};
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (!plan(&subjects[i], request->choice, &steps[i].outcome, error))
            return false;
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (steps[i].outcome.result == NGEN_PRECOMPILED &&
            !prepare(&subjects[i], request, &crossgen, &steps[i], error))
            return false;
    for (size_t i = 0; i < batch->subjects.count; i++)
        if (steps[i].staged_image && !subject_check_unchanged(&subjects[i], error))
            return false;
    return true;
}

bool ngen_install(const NgenRequest *request, NgenReport *report, Error *error)
{
    CLEANUP(batch_deinit) Batch batch = {0};
    VECTOR_EACH (path, &request->paths)
        if (!batch_add(&batch, request, *path, error))
            return false;
    Step *steps = ARENA_NEW(&batch.arena, Step, batch.subjects.count);
    if (!batch_hold(&batch, error) || !prepare_all(&batch, request, steps, error))
        return false;
    for (size_t i = 0; i < batch.subjects.count; i++) {
        if (steps[i].staged_image && !replace(&batch.subjects.items[i], &steps[i], error))
            return false;
        ngen_report_add(report, &batch.subjects.items[i], steps[i].outcome);
    }
    return true;
}
