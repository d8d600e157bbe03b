#include "ngen/batch.h"

#include "base/path.h"
#include "format/pe/image.h"
#include "host/deployment.h"
#include "ngen/app.h"
#include "os/real_path.h"

void batch_deinit(NgenBatch *batch)
{
    VECTOR_EACH (file, &batch->files) {
        mapped_file_deinit(&file->mapped);
        original_deinit(&file->original);
    }
    VECTOR_EACH (folder, &batch->folders)
        workspace_deinit(*folder);
    replacement_deinit(&batch->replacement);
    vector_deinit(&batch->files);
    vector_deinit(&batch->folders);
    arena_deinit(&batch->arena);
    held_signals_deinit(&batch->signals);
}

void batch_add_file(NgenBatch *batch, const char *path, const char *given, const char *app)
{
    VECTOR_EACH (file, &batch->files) {
        if (strcmp(file->path, path) == 0) {
            file->given = given ? given : file->given;
            return;
        }
    }
    VECTOR_PUSH(&batch->files, (NgenFile){.path = path, .given = given, .app = app});
}

/* A library that is a link out of the app's folder is left alone, as other apps may share it. */
static void add_libraries(NgenBatch *batch, const char *app, const Notices *notices)
{
    CLEANUP(vector_deinit) Paths libraries = {0};
    deployment_libraries(app, &batch->arena, &libraries);
    Span folder = span_of(path_beside(&batch->arena, app, (Span){0}));
    VECTOR_EACH (library, &libraries) {
        const char *path = path_absolute(&batch->arena, *library);
        if (span_starts_with(span_of(path), folder))
            batch_add_file(batch, path, NULL, app);
        else
            notice(notices, "%s leads out of the app's folder, so it is taken only if it is named",
                   path_for_display(*library));
    }
}

bool batch_add(NgenBatch *batch, const NgenRequest *request, const char *given, Error *error)
{
    const char *assembly = app_assembly_at(&batch->arena, given, error), *app = NULL;
    if (!assembly)
        return false;
    if (request->with_dependencies) {
        app = app_of(&batch->arena, given, assembly, error);
        if (!app)
            return false;
    }
    batch_add_file(batch, assembly, given, app);
    if (app)
        add_libraries(batch, app, request->notices);
    return true;
}

static Workspace *find_folder(const NgenBatch *batch, const char *folder)
{
    VECTOR_EACH (each, &batch->folders)
        if (file_same((*each)->folder, folder))
            return *each;
    return NULL;
}

static bool lock_folder(NgenBatch *batch, const char *folder, Error *error)
{
    Workspace *workspace = ARENA_NEW(&batch->arena, Workspace, 1);
    VECTOR_PUSH(&batch->folders, workspace);
    return workspace_init(workspace, folder, error);
}

bool batch_lock_folders(NgenBatch *batch, Error *error)
{
    CLEANUP(vector_deinit) Paths folders = {0};
    VECTOR_EACH (file, &batch->files)
        VECTOR_PUSH(&folders, path_folder(&batch->arena, file->path));
    VECTOR_SORT(&folders, compare_paths);
    VECTOR_EACH (folder, &folders)
        if (!find_folder(batch, *folder) && !lock_folder(batch, *folder, error))
            return false;
    VECTOR_EACH (file, &batch->files)
        file->workspace = find_folder(batch, path_folder(&batch->arena, file->path));
    held_signals_init(&batch->signals);
    return true;
}

bool ngen_file_read(NgenFile *file, Error *error)
{
    if (!mapped_file_init(&file->mapped, path_for_display(file->path), error))
        return false;
    mapped_file_snapshot(&file->mapped);

    const char *kept = original_path(&file->workspace->arena, file->path);
    Image image;
    Error ignored;
    if (!file_exists(kept) || !image_init(&image, file->mapped.bytes, &ignored) ||
        !image.ready_to_run_header.size)
        return true;
    if (!original_init(&file->original, path_for_display(kept), error))
        return false;
    file->is_installed = original_knows(&file->original, image.bytes, &file->image);
    return true;
}

void batch_replace(NgenBatch *batch, const NgenFile *file, Span bytes)
{
    Destination assembly = {path_for_display(file->path), .may_be_input = true};
    replacement_add(&batch->replacement, assembly, bytes);
}

bool ngen_file_check_unchanged(const NgenFile *file, Error *error)
{
    const char *path = path_for_display(file->path);
    CLEANUP(mapped_file_deinit) MappedFile now = {0};
    return mapped_file_init(&now, path, error) &&
           (span_equal(now.bytes, file->mapped.bytes) ||
            FAIL(error, "another program has changed %s in the meantime", path));
}

void ngen_report_add(NgenReport *report, const NgenFile *file, NgenOutcome outcome)
{
    outcome.path = arena_string(&report->arena, span_of(path_for_display(file->path)));
    if (outcome.reason)
        outcome.reason = arena_string(&report->arena, span_of(outcome.reason));
    VECTOR_PUSH(&report->outcomes, outcome);
}

void ngen_report_deinit(NgenReport *report)
{
    vector_deinit(&report->outcomes);
    arena_deinit(&report->arena);
}
