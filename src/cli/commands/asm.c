#include <stdio.h>

#include "base/path.h"
#include "cli/commands/commands.h"
#include "cli/folders/names.h"
#include "cli/folders/run.h"
#include "cli/output/diagnostics.h"
#include "cli/output/findings.h"
#include "os/file.h"
#include "os/workers.h"
#include "text/asm/assemble.h"

typedef struct AsmSettings {
    AssembleOptions options;
    References *references;
    PathMap path_map;
    bool checks;
} AsmSettings;

static void settings_deinit(AsmSettings *settings)
{
    references_destroy(settings->references);
    path_map_deinit(&settings->path_map);
}

static int take_debug_mode(const OptionUse *use)
{
    static const uint32_t modes[] = {DEBUG_IMPLICIT, DEBUG_OPTIMISED};
    AsmSettings *settings = use->settings;
    size_t choice = 0;
    if (use->value && !option_find_choice(use, &choice))
        return EXIT_BAD_CALL;
    settings->options.debug = use->value ? modes[choice] : DEBUG_EXPLICIT;
    return KEEP_PARSING;
}

static int take_path_map(const OptionUse *use)
{
    AsmSettings *settings = use->settings;
    Error error;
    return path_map_parse(span_of(use->value), &settings->path_map, NULL, &error)
               ? KEEP_PARSING
               : report_bad_call(use->command->name, "--pathmap: %s", error.message);
}

static const CliOption option_table[] = {
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(AsmSettings, options.output),
     .help = "Write the assembly to FILE, instead of TEXT.dll"},
    {"debug", .value = "impl|opt", .is_optional = true, .choices = "impl opt",
     CALLS(take_debug_mode),
     .help = "Write a PDB, and keep the JIT from optimising. With impl, let the JIT choose its own "
             "sequence points; with opt, let it optimise. If the text has no .line, the PDB maps "
             "the code to the IL text itself."},
    {"pathmap", .value = "RULES", CALLS(take_path_map),
     .help = "Change the starts of the paths in the PDB, so that it is the same from any folder: "
             "ON_DISK=IN_PDB,..."},
    {KEY_OPTION(AsmSettings, options.key)},
    {"check", STORES_FLAG(AsmSettings, checks),
     .help = "Run `ilk check` on the result, report by the text's lines, and write nothing if "
             "there is a finding"},
    {REFERENCE_OPTION(AsmSettings, references)},
    {HELP_OPTION},
    {0},
};

static int assemble_texts(AssembleOptions options)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (!options.output)
        options.output = path_with_extension(&arena, options.inputs[0], ".dll");
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error;
    bool assembled = assemble(&options, worded_with_excerpts(&report), &error);
    report_lines(&report);
    if (options.check && (assembled || options.check->findings.count)) {
        CLEANUP(findings_deinit) Findings findings = {.stream = stderr};
        findings_add(&findings, options.output, options.check);
        findings_finish(&findings);
    }
    return assembled ? EXIT_DONE : report_bad_input(&error);
}

/* The assemblies of the folder in which a thread last worked. They are kept, since listing a folder
 * again for each of its texts would take quadratic time. */
typedef struct FolderReferences {
    const char *folder;
    References *references;
} FolderReferences;

typedef struct FolderAssembly {
    const AssembleOptions *options;
    FolderReferences latest[MOST_WORKERS];
} FolderAssembly;

static bool assemble_task(void *context, const FolderTask *task, FolderResult *result)
{
    FolderAssembly *run = context;
    AssembleOptions options = *run->options;
    FolderReferences *cached = &run->latest[result->worker];
    if (cached->folder != task->folder) {
        references_destroy(cached->references);
        *cached = (FolderReferences){task->folder, references_copy(options.references)};
        references_add_folder_of(cached->references, task->input);
    }
    options.references = cached->references;
    options.inputs = (const char *[]){task->input, NULL};
    options.output = task->output;
    return assemble(&options, worded_with_excerpts(&result->lines), &result->error);
}

static int assemble_folder(const AssembleOptions *options)
{
    const char *input = options->inputs[0], *output = options->output ? options->output : input;
    if (options->inputs[1])
        return report_bad_call(asm_command.name, "%s is a folder, so it must be the only input",
                               input);
    if (strcmp(output, STANDARD_STREAM) == 0)
        return report_bad_call(asm_command.name, "%s is a folder, so -o must name one", input);
    if (options->check)
        return report_bad_call(asm_command.name,
                               "--check takes one assembly: run `ilk check` on the results");
    FolderAssembly run = {.options = options};
    FolderRequest request = {input, output, ".il files", name_of_assembly};
    int status = folder_run(&request, assemble_task, &run);
    for (size_t i = 0; i < COUNT_OF(run.latest); i++)
        references_destroy(run.latest[i].references);
    return status;
}

static int run(const CliCommand *command, const char **arguments)
{
    CLEANUP(settings_deinit) AsmSettings settings = {.references = references_create()};
    Operands operands;
    int status = options_parse(command, arguments, &settings, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (!operands.count)
        return report_bad_call(command->name, "expected a file of IL text");
    CLEANUP(check_report_deinit) CheckReport check = {0};
    AssembleOptions options = settings.options;
    options.inputs = operands.items;
    options.references = settings.references;
    options.path_map = &settings.path_map;
    options.check = settings.checks ? &check : NULL;
    if (!options.output && strcmp(options.inputs[0], STANDARD_STREAM) == 0)
        return report_bad_call(command->name, "text from standard input needs -o");
    if (names_a_folder(options.inputs[0]))
        return assemble_folder(&options);
    references_add_folder_of(settings.references, options.inputs[0]);
    return assemble_texts(options);
}

const CliCommand asm_command = {
    .name = "ilk asm",
    .summary = "Turn IL text into an assembly and its PDB",
    .usage = "[OPTIONS] TEXT.il...\n"
             "[OPTIONS] FOLDER [-o FOLDER]",
    .description =
        "Turn IL text into an assembly. Text with lines also gives a PDB, and text with an entry "
        "point a runtimeconfig.json, unless there is one. A TEXT or a FILE of - is a pipe.\n"
        "Of a FOLDER and those below it, each App.il gives App.dll, and each App.exe.il App.exe.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run,
};
