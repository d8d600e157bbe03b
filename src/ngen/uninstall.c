#include "base/path.h"
#include "ngen/assembly.h"
#include "ngen/batch.h"
#include "os/real_path.h"

/* What is to be done about one subject. */
typedef struct Step {
    NgenResult result;
    const char *kept;
} Step;

/* Adds an assembly that is gone, as after `dotnet clean`, if its original is still there. */
static bool add_if_orphaned(Batch *batch, const char *path)
{
    const char *kept = original_path(&batch->arena, path);
    if (file_exists(path) || !file_exists(kept))
        return false;
    const char *whole = path_with_extension(&batch->arena, path_absolute(&batch->arena, kept), "");
    batch_add_file(batch, whole, NULL, NULL);
    return true;
}

static void add_orphans_beside(Batch *batch, const char *path)
{
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(path_folder(&batch->arena, path), &batch->arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_ends_with(span_of(*entry), SPAN(ORIGINAL_SUFFIX)))
            add_if_orphaned(batch, path_with_extension(&batch->arena, *entry, ""));
}

static bool add_subjects(Batch *batch, const NgenRequest *request, Error *error)
{
    VECTOR_EACH (path, &request->paths) {
        if (!add_if_orphaned(batch, *path) && !batch_add(batch, request, *path, error))
            return false;
        if (request->with_dependencies)
            add_orphans_beside(batch, path_absolute(&batch->arena, *path));
    }
    return true;
}

/* An install that dies between its two renames leaves the original in both places. */
static bool is_own_original(const Subject *subject, const char *kept)
{
    CLEANUP(original_deinit) Original original = {0};
    Error ignored;
    return original_init(&original, kept, &ignored) &&
           span_equal(original.assembly, subject->file.bytes);
}

static bool is_same_build(const Module *module, Span assembly)
{
    CLEANUP(module_deinit) Module other = {0};
    Error ignored;
    return module_read(&other, assembly, &ignored) &&
           guid_equal(metadata_guid(&module->metadata, MODULE_MVID, 1),
                      metadata_guid(&other.metadata, MODULE_MVID, 1));
}

/* An original is stale only beside a whole assembly that is not an image of it. A damaged file may
 * be a build that is half written, and an altered image may have been signed. */
static bool check_nothing_is_lost(const Subject *subject, bool is_kept, Error *error)
{
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, subject->file.bytes, error))
        return false;
    if (!is_kept)
        return assembly_check_not_precompiled(&module, error);
    return !module.image.ready_to_run_header.size ||
           !is_same_build(&module, subject->original.assembly) ||
           FAIL(error,
                "it has been altered since it was precompiled, so it and its " ORIGINAL_SUFFIX
                " stay as they are");
}

static bool plan_for_other_file(const Subject *subject, Step *step, Error *error)
{
    bool is_kept = file_exists(step->kept);
    step->result =
        is_kept && !is_own_original(subject, step->kept) ? NGEN_SUPERSEDED : NGEN_NOT_INSTALLED;
    return (!is_kept && !subject->given) || check_nothing_is_lost(subject, is_kept, error) ||
           FAIL_WITHIN(error, "%s", path_for_display(subject->path));
}

static bool plan(Subject *subject, Step *step, Error *error)
{
    *step = (Step){.result = NGEN_SUPERSEDED,
                   .kept = original_path(&subject->workspace->arena, subject->path)};
    if (!file_exists(subject->path))
        return true;
    if (!subject_read(subject, error))
        return false;
    if (!subject->is_installed)
        return plan_for_other_file(subject, step, error);
    step->result = NGEN_RESTORED;
    return true;
}

static bool restore_all(Batch *batch, Error *error)
{
    VECTOR_EACH (subject, &batch->subjects)
        if (subject->is_installed)
            batch_replace(batch, subject, subject->original.assembly);
    VECTOR_EACH (subject, &batch->subjects)
        if (subject->is_installed && !subject_check_unchanged(subject, error))
            return false;
    return replacement_commit(&batch->replacement, error);
}

bool ngen_uninstall(const NgenRequest *request, NgenReport *report, Error *error)
{
    CLEANUP(batch_deinit) Batch batch = {0};
    if (!add_subjects(&batch, request, error) || !batch_hold(&batch, error))
        return false;
    Step *steps = ARENA_NEW(&batch.arena, Step, batch.subjects.count);
    for (size_t i = 0; i < batch.subjects.count; i++)
        if (!plan(&batch.subjects.items[i], &steps[i], error))
            return false;
    if (!restore_all(&batch, error))
        return false;
    for (size_t i = 0; i < batch.subjects.count; i++) {
        const Subject *subject = &batch.subjects.items[i];
        if (file_exists(steps[i].kept) && !file_remove(steps[i].kept, error))
            return false;
        if (subject->given || steps[i].result != NGEN_NOT_INSTALLED)
            ngen_report_add(report, subject, (NgenOutcome){.result = steps[i].result});
    }
    return true;
}
