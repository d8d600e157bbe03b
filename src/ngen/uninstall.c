#include "base/path.h"
#include "ngen/assembly.h"
#include "ngen/batch.h"
#include "os/real_path.h"

/* What is to be done about one file. */
typedef struct UninstallPlan {
    NgenResult result;
    const char *kept; /* The path of its .ilk-original. */
} UninstallPlan;

/* Adds an assembly that is gone, as after `dotnet clean`, if its original is still there. */
static bool add_if_orphaned(NgenBatch *batch, const char *path)
{
    const char *kept = original_path(&batch->arena, path);
    if (file_exists(path) || !file_exists(kept))
        return false;
    const char *whole = path_with_extension(&batch->arena, path_absolute(&batch->arena, kept), "");
    batch_add_file(batch, whole, NULL, NULL);
    return true;
}

static void add_orphans_beside(NgenBatch *batch, const char *path)
{
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(path_folder(&batch->arena, path), &batch->arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_ends_with(span_of(*entry), SPAN(ORIGINAL_SUFFIX)))
            add_if_orphaned(batch, path_with_extension(&batch->arena, *entry, ""));
}

static bool add_files(NgenBatch *batch, const NgenRequest *request, Error *error)
{
    VECTOR_EACH (path, &request->paths) {
        if (!add_if_orphaned(batch, *path) && !batch_add(batch, request, *path, error))
            return false;
        if (request->with_dependencies)
            add_orphans_beside(batch, path_absolute(&batch->arena, *path));
    }
    return true;
}

/* An install that dies between its two renames leaves the assembly identical to its saved
 * original. */
static bool is_own_original(const NgenFile *file, const char *kept)
{
    CLEANUP(original_deinit) Original original = {0};
    Error ignored;
    return original_init(&original, kept, &ignored) &&
           span_equal(original.assembly, file->mapped.bytes);
}

static bool is_same_build(const Module *module, Span assembly)
{
    CLEANUP(module_deinit) Module other = {0};
    Error ignored;
    return module_read(&other, assembly, &ignored) &&
           guid_equal(metadata_guid(&module->metadata, MODULE_MVID, 1),
                      metadata_guid(&other.metadata, MODULE_MVID, 1));
}

/* A saved original is stale only beside an intact assembly that was not precompiled from it. A
 * damaged file may be a half-written build, and an altered image may have been signed. */
static bool check_nothing_is_lost(const NgenFile *file, bool is_kept, Error *error)
{
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, file->mapped.bytes, error))
        return false;
    if (!is_kept)
        return assembly_check_not_precompiled(&module, error);
    return !module.image.ready_to_run_header.size ||
           !is_same_build(&module, file->original.assembly) ||
           FAIL(error,
                "it has been altered since it was precompiled, so it and its " ORIGINAL_SUFFIX
                " stay as they are");
}

static bool plan_for_other_file(const NgenFile *file, UninstallPlan *planned, Error *error)
{
    bool is_kept = file_exists(planned->kept);
    planned->result =
        is_kept && !is_own_original(file, planned->kept) ? NGEN_SUPERSEDED : NGEN_NOT_INSTALLED;
    return (!is_kept && !file->given) || check_nothing_is_lost(file, is_kept, error) ||
           FAIL_WITHIN(error, "%s", path_for_display(file->path));
}

static bool plan(NgenFile *file, UninstallPlan *planned, Error *error)
{
    *planned = (UninstallPlan){.result = NGEN_SUPERSEDED,
                               .kept = original_path(&file->workspace->arena, file->path)};
    if (!file_exists(file->path))
        return true;
    if (!ngen_file_read(file, error))
        return false;
    if (!file->is_installed)
        return plan_for_other_file(file, planned, error);
    planned->result = NGEN_RESTORED;
    return true;
}

static bool restore_all(NgenBatch *batch, Error *error)
{
    VECTOR_EACH (file, &batch->files)
        if (file->is_installed)
            batch_replace(batch, file, file->original.assembly);
    VECTOR_EACH (file, &batch->files)
        if (file->is_installed && !ngen_file_check_unchanged(file, error))
            return false;
    return replacement_commit(&batch->replacement, error);
}

bool ngen_uninstall(const NgenRequest *request, NgenReport *report, Error *error)
{
    CLEANUP(batch_deinit) NgenBatch batch = {0};
    if (!add_files(&batch, request, error) || !batch_lock_folders(&batch, error))
        return false;
    UninstallPlan *plans = ARENA_NEW(&batch.arena, UninstallPlan, batch.files.count);
    for (size_t i = 0; i < batch.files.count; i++)
        if (!plan(&batch.files.items[i], &plans[i], error))
            return false;
    if (!restore_all(&batch, error))
        return false;
    for (size_t i = 0; i < batch.files.count; i++) {
        const NgenFile *file = &batch.files.items[i];
        if (file_exists(plans[i].kept) && !file_remove(plans[i].kept, error))
            return false;
        if (file->given || plans[i].result != NGEN_NOT_INSTALLED)
            ngen_report_add(report, file, (NgenOutcome){.result = plans[i].result});
    }
    return true;
}
