#include "base/path.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/patching/patching.h"
#include "cli/options/patterns.h"
#include "cli/output/diagnostics.h"
#include "os/text_editor.h"
#include "patch/diff.h"
#include "patch/draft.h"
#include "patch/format/writing.h"
#include "patch/text/keys.h"

typedef struct EditRun {
    PatchOptions options;
    References *references;
    NamePattern pattern;
    const char *patch_path;
    Buffer earlier; /* What that file has already. */
    Draft draft;
    const char *folder; /* For the files that the user edits, and is told of after a failure. */
    Buffer hunks;
    Arena arena;
} EditRun;

static void run_deinit(EditRun *run)
{
    references_destroy(run->references);
    buffer_deinit(&run->earlier);
    draft_deinit(&run->draft);
    buffer_deinit(&run->hunks);
    arena_deinit(&run->arena);
}

static int take_method(const OptionUse *use)
{
    EditRun *run = use->settings;
    return option_take_pattern(use, &run->pattern, &run->arena);
}

static const CliOption option_table[] = {
    {"method", .value = "NAME", CALLS(take_method), .help = "Edit this method"},
    {"patch", .value = "FILE", .completes = COMPLETE_FILE, STORES_TEXT(EditRun, patch_path),
     .help = "Write the change as a patch, or add it to the patch in FILE"},
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(EditRun, options.output), .help = "Write the changed assembly to FILE"},
    {BUNDLED_OPTION(EditRun, options.bundled)},
    {KEY_OPTION(EditRun, options.key)},
    {REFERENCE_OPTION(EditRun, references)},
    {HELP_OPTION},
    {0},
};

static Span assembly_name(const EditRun *run)
{
    return path_name(span_of(run->draft.outline.input.path));
}

/* Two patches of one method cannot simply be joined. */
static bool check_can_be_extended(EditRun *run, const PatchFile *patch, Error *error)
{
    const PatchSection *last = patch->sections.count ? VECTOR_LAST(&patch->sections) : NULL;
    if (!last || patch->is_exact ||
        !span_equal_in_any_case(patch_section_name(last), assembly_name(run)))
        return FAIL(error, "%s exists, and is not a patch of %.*s that can be added to",
                    patch->path, SPAN_ARGS(assembly_name(run)));
    VECTOR_EACH (node, &last->nodes)
        VECTOR_EACH (method, &run->draft.methods)
            if (outline_find(&run->draft.outline, node->key) == *method)
                return FAIL(error, "%s already changes %s; edit its line %u", patch->path,
                            (*method)->key, node->line);
    return true;
}

static bool read_earlier_patch(EditRun *run, Error *error)
{
    if (!run->patch_path || !file_size(run->patch_path))
        return true;
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(patch_file_deinit) PatchFile patch = {0};
    CLEANUP(buffer_deinit) Buffer lines = {0}, storage = {0};
    bool is_read =
        mapped_file_peek(&file, run->patch_path, error) &&
        patch_file_init(&patch, run->patch_path, file.bytes, worded_with_excerpts(&lines), error);
    report_lines(&lines);
    buffer_add(&run->earlier, text_decode(file.bytes, &storage));
    buffer_text(&run->earlier, span_ends_with(buffer_span(&run->earlier), SPAN("\n")) ? "" : "\n");
    return is_read && check_can_be_extended(run, &patch, error);
}

static const char *scratch_file(EditRun *run, const char *extension)
{
    return path_in(
        &run->arena, run->folder,
        arena_format(&run->arena, "%.*s%s", SPAN_ARGS(path_stem(assembly_name(run))), extension));
}

static bool let_user_edit(EditRun *run, Error *error)
{
    const char *parent = folder_for_temporary_files(&run->arena);
    run->folder = folder_create_unique(&run->arena, parent, "ilk-edit-");
    if (!run->folder)
        return file_failure(error, "create a folder in", parent);
    const char *path = scratch_file(run, ".il");
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    return file_write(path, buffer_span(&run->draft.text), error) && text_editor_run(path, error) &&
           mapped_file_peek(&file, path, error) &&
           (draft_compare(&run->draft, file.bytes, &run->hunks, error) ||
            FAIL_WITHIN(error, "%s", path));
}

static void write_start(EditRun *run, Buffer *patch)
{
    const char *name = arena_string(&run->arena, assembly_name(run));
    patch_write_signature(patch, false);
    patch_write_files(patch, name, name);
}

/* What the user typed may be spelled otherwise than the disassembler would, and may add members. So
 * the patch that is saved comes from comparing the two assemblies. */
static bool save_patch(EditRun *run, PatchText typed, Error *error)
{
    PatchOptions trial = run->options;
    const char *folder = path_in(&run->arena, run->folder, "patched");
    trial.output =
        path_in(&run->arena, folder, arena_string(&run->arena, path_name(span_of(trial.input))));
    trial.notices = NULL;
    bool was_applied;
    CLEANUP(buffer_deinit) Buffer section = {0};
    if (!folder_create(folder, error) ||
        !patch_with_messages(trial, typed, worded_with_excerpts, &was_applied, error) ||
        !diff_assemblies(trial.input, trial.output, &(DiffOptions){.bundled = trial.bundled},
                         &section, error))
        return false;
    Span hunks = buffer_span(&section);
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        span_split(&hunks, '\n');
    if (!run->earlier.size)
        write_start(run, &run->earlier);
    buffer_add(&run->earlier, hunks);
    return file_write(run->patch_path, buffer_span(&run->earlier), error);
}

/* Errors refer to the lines of a scratch file. */
static int apply_and_save(EditRun *run)
{
    CLEANUP(buffer_deinit) Buffer patch = {0};
    write_start(run, &patch);
    buffer_add(&patch, buffer_span(&run->hunks));
    PatchText text = {scratch_file(run, ".ilpatch"), .bytes = buffer_span(&patch)};
    run->options.notices = &standard_error_notices;
    Error error;
    bool was_applied;
    bool is_done =
        file_write(text.path, text.bytes, &error) &&
        (!run->patch_path || save_patch(run, text, &error)) &&
        ((run->patch_path && !run->options.output) ||
         patch_with_messages(run->options, text, worded_with_excerpts, &was_applied, &error));
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int edit(EditRun *run)
{
    Error error;
    DisassembleOptions reading = {.input = run->options.input, .bundled = run->options.bundled};
    if (!draft_init(&run->draft, reading, &run->pattern, &error) ||
        !read_earlier_patch(run, &error) || !let_user_edit(run, &error))
        return report_bad_input(&error);
    if (run->hunks.size)
        return apply_and_save(run);
    notice(&standard_error_notices, "nothing has changed, so nothing was written");
    return EXIT_DONE;
}

static int run_edit(const CliCommand *command, const char **arguments)
{
    CLEANUP(run_deinit) EditRun run = {.references = references_create()};
    Operands operands;
    int status = options_parse(command, arguments, &run, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (operands.count != 1 || strcmp(operands.items[0], STANDARD_STREAM) == 0 ||
        !run.pattern.name.size)
        return report_bad_call(command->name, "expected an assembly's file, and --method NAME");
    run.options.input = operands.items[0];
    run.options.references = run.references;
    status = edit(&run);
    if (run.folder && status == EXIT_DONE)
        folder_remove_all(run.folder);
    else if (run.folder)
        notice(&standard_error_notices, "your edit is kept in %s", run.folder);
    return status;
}

const CliCommand edit_command = {
    .name = "ilk edit",
    .summary = "Edit a method's IL in your editor",
    .usage = "[OPTIONS] --method NAME ASSEMBLY",
    .description =
        "Open a method, with its lambdas and its state machine, in the editor that VISUAL or "
        "EDITOR names. The change is checked, and written as --patch and -o say. With neither, "
        "ASSEMBLY itself is changed.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run_edit,
};
