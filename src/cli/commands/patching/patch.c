#include "patch/patch.h"

#include "cli/commands/commands.h"
#include "cli/commands/patching/patching.h"
#include "cli/output/diagnostics.h"

typedef struct PatchSettings {
    PatchOptions options;
    References *references;
    bool reverses;
} PatchSettings;

static void settings_deinit(PatchSettings *settings)
{
    references_destroy(settings->references);
}

static const CliOption option_table[] = {
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(PatchSettings, options.output),
     .help = "Write the result to FILE, and leave ASSEMBLY as it is"},
    {"reverse", 'R', STORES_FLAG(PatchSettings, reverses), .help = "Undo the patch"},
    {"dry-run", STORES_FLAG(PatchSettings, options.is_dry_run),
     .help = "Only say whether the patch applies"},
    {"bundled", .value = "NAME", STORES_TEXT(PatchSettings, options.bundled),
     .help = "Patch this assembly in a single-file app, and not the one that the patch names"},
    {KEY_OPTION(PatchSettings, options.key)},
    {REFERENCE_OPTION(PatchSettings, references)},
    {HELP_OPTION},
    {0},
};

static void report_outcome(const PatchOptions *options, bool was_applied, bool reverses)
{
    if (was_applied)
        print_harmlessly(stdout, "%s: the patch is already %s", options->input,
                         reverses ? "undone" : "applied");
    else if (options->is_dry_run)
        print_harmlessly(stdout, "%s: the patch applies", options->input);
}

bool patch_with_messages(PatchOptions options, PatchText text, DiagnosticSink (*wording)(Buffer *),
                         bool *was_applied, Error *error)
{
    CLEANUP(buffer_deinit) Buffer lines = {0}, excerpts = {0};
    CLEANUP(patch_file_deinit) PatchFile patch = {0};
    options.diagnostics = wording(&lines);
    options.excerpts = &excerpts;
    bool is_done = patch_file_init(&patch, text.path, text.bytes, options.diagnostics, error);
    if (text.reverses)
        patch_file_reverse(&patch);
    is_done = is_done && patch_assembly(&options, &patch, was_applied, error);
    report_lines(&lines);
    report_lines(&excerpts);
    return is_done;
}

static int run(const CliCommand *command, const char **arguments)
{
    CLEANUP(settings_deinit) PatchSettings settings = {.references = references_create()};
    Operands operands;
    int status = options_parse(command, arguments, &settings, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (operands.count != 2)
        return report_bad_call(command->name, "expected an assembly and a patch");
    PatchOptions options = settings.options;
    options.input = operands.items[0];
    options.references = settings.references;
    options.notices = &standard_error_notices;
    if (!options.output && strcmp(options.input, STANDARD_STREAM) == 0)
        return report_bad_call(command->name, "an assembly from standard input needs -o");
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error error;
    bool was_applied;
    if (!mapped_file_init_input(&file, operands.items[1], &error) ||
        !patch_with_messages(options, (PatchText){operands.items[1], file.bytes, settings.reverses},
                             worded_with_excerpts, &was_applied, &error))
        return report_bad_input(&error);
    report_outcome(&options, was_applied, settings.reverses);
    return EXIT_DONE;
}

const CliCommand patch_command = {
    .name = "ilk patch",
    .summary = "Apply a patch to an assembly",
    .usage = "[OPTIONS] ASSEMBLY PATCH",
    .description =
        "Apply a patch from `ilk diff` or `ilk edit` to an assembly and its PDB, or to an "
        "assembly in a single-file app. Nothing is written unless each hunk fits exactly "
        "once in its member, and the result passes `ilk check`. A PATCH of - is standard "
        "input.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run,
};
