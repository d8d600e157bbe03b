#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/folders/names.h"
#include "cli/folders/run.h"
#include "cli/options/patterns.h"
#include "cli/output/colour.h"
#include "text/dis/disassemble.h"

typedef struct DisSettings {
    DisassembleOptions options;
    NamePattern pattern;
    References *references;
    size_t colour; /* A ColourChoice. */
    Arena arena;
} DisSettings;

static void settings_deinit(DisSettings *settings)
{
    references_destroy(settings->references);
    arena_deinit(&settings->arena);
}

static int take_method(const OptionUse *use)
{
    DisSettings *settings = use->settings;
    settings->options.selection.pattern = &settings->pattern;
    return option_take_pattern(use, &settings->pattern, &settings->arena);
}

static int take_colour(const OptionUse *use)
{
    DisSettings *settings = use->settings;
    return option_find_choice(use, &settings->colour) ? KEEP_PARSING : EXIT_BAD_CALL;
}

static const CliOption option_table[] = {
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(DisSettings, options.output),
     .help = "Write the text to FILE, and resources, embedded sources and the layout to the "
             "folder FILE.d. Without it, all goes to standard output."},
    {BUNDLED_OPTION(DisSettings, options.bundled)},
    {"no-lines", STORES_FLAG(DisSettings, options.without_pdb),
     .help = "Leave the PDB out, apart from the names of locals"},
    {"source", STORES_FLAG(DisSettings, options.with_source),
     .help = "Show the source lines as comments"},
    {"stack", STORES_FLAG(DisSettings, options.with_stack),
     .help = "Show the types on the stack before each instruction, as comments"},
    {REFERENCE_OPTION(DisSettings, references)},
    {"type", .value = "NAME", STORES_TEXT(DisSettings, options.selection.type),
     .help = "Show only the types whose names end so, such as List or Outer/Inner"},
    {"method", .value = "NAME", CALLS(take_method),
     .help = "Show only these methods, with their lambdas and state machines"},
    {"diffable", STORES_FLAG(DisSettings, options.diffable),
     .help = "Sort the text, and leave out offsets and all else that makes two builds differ for "
             "no reason"},
    {"keep-tokens", STORES_FLAG(DisSettings, options.keeps_tokens),
     .help = "Note the token of each reference, for a program that computes them"},
    {COLOUR_OPTION(take_colour)},
    {HELP_OPTION},
    {0},
};

static bool disassemble_task(void *context, const FolderTask *task, FolderResult *result)
{
    DisassembleOptions options = *(const DisassembleOptions *)context;
    options.input = task->input;
    options.output = task->output;
    options.notices = &result->notices;
    return disassemble(&options, &result->error);
}

static int disassemble_folder(DisassembleOptions *options)
{
    if (!options->output || strcmp(options->output, STANDARD_STREAM) == 0) {
        Error error;
        error_format(&error, "cannot read %s: it is a folder, so -o must name one", options->input);
        return report_bad_input(&error);
    }
    if (options->bundled || options->selection.type || options->selection.pattern)
        return report_bad_call(dis_command.name,
                               "--bundled, --type and --method take one file, not a folder");
    FolderRequest request = {options->input, options->output, "assemblies", name_of_text};
    return folder_run(&request, disassemble_task, options);
}

static int run(const CliCommand *command, const char **arguments)
{
    CLEANUP(settings_deinit)
    DisSettings settings = {.references = references_create(), .colour = COLOUR_AUTO};
    Operands operands;
    int status = options_parse(command, arguments, &settings, &operands);
    if (status != KEEP_PARSING)
        return status;
    DisassembleOptions options = settings.options;
    if (operands.count != 1)
        return report_bad_call(command->name, "expected one assembly, but got %zu", operands.count);
    if (options.keeps_tokens && options.diffable)
        return report_bad_call(command->name, "--diffable changes tokens, so it cannot keep them");
    options.input = operands.items[0];
    options.references = settings.references;
    options.notices = &standard_error_notices;
    options.without_pdb |= options.diffable;
    options.markup =
        colour_is_wanted(settings.colour, options.output) ? MARKUP_TERMINAL : MARKUP_NONE;
    if (names_a_folder(options.input))
        return disassemble_folder(&options);
    Error error;
    return disassemble(&options, &error) ? EXIT_DONE : report_bad_input(&error);
}

const CliCommand dis_command = {
    .name = "ilk dis",
    .summary = "Turn an assembly and its PDB into IL text",
    .usage = "[OPTIONS] ASSEMBLY\n"
             "[OPTIONS] FOLDER -o FOLDER",
    .description =
        "Turn an assembly and its PDB into IL text, from which `ilk asm` rebuilds both. An "
        "ASSEMBLY of - is standard input. Of a single-file app, the files are listed.\n"
        "Of a FOLDER and those below it, each App.dll gives App.il, and each App.exe App.exe.il.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run,
};
