#include "ngen/batch.h"

#include "base/path.h"
#include "format/pe/image.h"
#include "host/deployment.h"
#include "ngen/app.h"
#include "os/real_path.h"

void batch_deinit(Batch *batch)
{
    VECTOR_EACH (subject, &batch->subjects) {
        mapped_file_deinit(&subject->file);
        original_deinit(&subject->original);
    }
    VECTOR_EACH (folder, &batch->folders)
        workspace_deinit(*folder);
    replacement_deinit(&batch->replacement);
    vector_deinit(&batch->subjects);
    vector_deinit(&batch->folders);
    arena_deinit(&batch->arena);
    held_signals_deinit(&batch->signals);
}

void batch_add_file(Batch *batch, const char *path, const char *given, const char *app)
{
    VECTOR_EACH (subject, &batch->subjects) {
        if (strcmp(subject->path, path) == 0) {
            subject->given = given ? given : subject->given;
            return;
        }
    }
    VECTOR_PUSH(&batch->subjects, (Subject){.path = path, .given = given, .app = app});
}

/* What a link leads to outside the app's folder may be shared with others. */
static void add_libraries(Batch *batch, const char *app, const Notices *notices)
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

bool batch_add(Batch *batch, const NgenRequest *request, const char *given, Error *error)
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

static Workspace *find_folder(const Batch *batch, const char *folder)
{
    VECTOR_EACH (each, &batch->folders)
        if (file_same((*each)->folder, folder))
            return *each;
    return NULL;
}

static bool hold_folder(Batch *batch, const char *folder, Error *error)
{
    Workspace *workspace = ARENA_NEW(&batch->arena, Workspace, 1);
    VECTOR_PUSH(&batch->folders, workspace);
    return workspace_init(workspace, folder, error);
}

bool batch_hold(Batch *batch, Error *error)
{
    CLEANUP(vector_deinit) Paths folders = {0};
    VECTOR_EACH (subject, &batch->subjects)
        VECTOR_PUSH(&folders, path_folder(&batch->arena, subject->path));
    VECTOR_SORT(&folders, compare_paths);
    VECTOR_EACH (folder, &folders)
        if (!find_folder(batch, *folder) && !hold_folder(batch, *folder, error))
            return false;
    VECTOR_EACH (subject, &batch->subjects)
        subject->workspace = find_folder(batch, path_folder(&batch->arena, subject->path));
    held_signals_init(&batch->signals);
    return true;
}

bool subject_read(Subject *subject, Error *error)
{
    if (!mapped_file_init(&subject->file, path_for_display(subject->path), error))
        return false;
    mapped_file_snapshot(&subject->file);

    const char *kept = original_path(&subject->workspace->arena, subject->path);
    Image image;
    Error ignored;
    if (!file_exists(kept) || !image_init(&image, subject->file.bytes, &ignored) ||
        !image.ready_to_run_header.size)
        return true;
    if (!original_init(&subject->original, path_for_display(kept), error))
        return false;
    subject->is_installed = original_knows(&subject->original, image.bytes, &subject->image);
    return true;
}

void batch_replace(Batch *batch, const Subject *subject, Span bytes)
{
    Destination assembly = {path_for_display(subject->path), .may_be_input = true};
    replacement_add(&batch->replacement, assembly, bytes);
}

bool subject_check_unchanged(const Subject *subject, Error *error)
{
    const char *path = path_for_display(subject->path);
    CLEANUP(mapped_file_deinit) MappedFile now = {0};
    return mapped_file_init(&now, path, error) &&
           (span_equal(now.bytes, subject->file.bytes) ||
            FAIL(error, "another program has changed %s in the meantime", path));
}

void ngen_report_add(NgenReport *report, const Subject *subject, NgenOutcome outcome)
{
    outcome.path = arena_string(&report->arena, span_of(path_for_display(subject->path)));
    if (outcome.reason)
        outcome.reason = arena_string(&report->arena, span_of(outcome.reason));
    VECTOR_PUSH(&report->outcomes, outcome);
}

void ngen_report_deinit(NgenReport *report)
{
    vector_deinit(&report->outcomes);
    arena_deinit(&report->arena);
}
