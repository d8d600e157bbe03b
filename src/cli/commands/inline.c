#include <stdio.h>

#include "cli/commands/commands.h"
#include "cli/output/diagnostics.h"
#include "inline/inline.h"

typedef struct InlineSettings {
    InlineRequest request;
    References *references;
    bool scans;
    const char *declared, *prepared;
} InlineSettings;

static void settings_deinit(InlineSettings *settings)
{
    inline_request_deinit(&settings->request);
    references_destroy(settings->references);
}

static int take_path_map(const OptionUse *use)
{
    InlineRequest *request = &((InlineSettings *)use->settings)->request;
    Error error;
    return path_map_parse(span_of(use->value), &request->to_pdb, &request->to_disk, &error)
               ? KEEP_PARSING
               : report_bad_call(use->command->name, "--pathmap: %s", error.message);
}

static const CliOption option_table[] = {
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(InlineSettings, request.output),
     .help = "Write the result to FILE, and its PDB beside that"},
    {"key", .value = "FILE.snk", .completes = COMPLETE_FILE,
     STORES_TEXT(InlineSettings, request.key), .help = "Sign again with this strong-name key"},
    {"link", .value = "FILE.il", .completes = COMPLETE_FILE,
     STORES_LIST(InlineSettings, request.linked), .help = "Add the classes of a file of IL too"},
    {"graft", .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(InlineSettings, request.optimised),
     .help = "Take the methods without blocks from this optimised build of the sources"},
    {"optimize", STORES_FLAG(InlineSettings, request.optimises),
     .help = "Let the JIT optimise the result, as in a Release build"},
    {"no-pdb", STORES_FLAG(InlineSettings, request.without_pdb), .help = "Give the result no PDB"},
    {"define", .value = "SYMBOLS", STORES_TEXT(InlineSettings, request.defined),
     .help = "The compiler's symbols, where the PDB does not record them"},
    {"pathmap", .value = "RULES", CALLS(take_path_map),
     .help = "The compiler's -pathmap: ON_DISK=IN_PDB,..."},
    {REFERENCE_OPTION(InlineSettings, references)},
    {HELP_OPTION},
    {"scan", .heading = "Options for a build", STORES_FLAG(InlineSettings, scans),
     .help = "Instead, take source files, and print those that have blocks"},
    {"declare", .value = "NAME", STORES_TEXT(InlineSettings, declared),
     .help = "Instead, write to -o a reference that shows the linked classes to the compiler of "
             "the assembly NAME, and print the files that they need"},
    {"prepare", .value = "FILE", .completes = COMPLETE_FILE, STORES_TEXT(InlineSettings, prepared),
     .help = "Instead, write to -o a response file that compiles the other of the two builds that "
             "--graft needs. FILE has the arguments that made ASSEMBLY"},
    {0},
};

static void print_outcome(const char *path, InlineOutcome outcome)
{
    printf("%s: ", path);
    if (outcome.blocks)
        printf("wove %zu block%s%s", outcome.blocks, outcome.blocks == 1 ? "" : "s",
               outcome.linked ? ", " : "");
    if (outcome.linked)
        printf("linked %zu file%s", outcome.linked, outcome.linked == 1 ? "" : "s");
    puts(outcome.blocks || outcome.linked ? ""
         : outcome.was_woven              ? "already woven"
                                          : "its source files have no blocks");
}

static int weave(InlineRequest *request, const char **operands)
{
    if (!operands[0] || operands[1])
        return report_bad_call(inline_command.name, "expected one assembly");
    request->input = operands[0];
    if (strcmp(request->output ? request->output : request->input, STANDARD_STREAM) == 0)
        return report_bad_call(inline_command.name,
                               "an assembly with its PDB cannot go through a pipe");
    CLEANUP(buffer_deinit) Buffer report = {0};
    InlineOutcome outcome;
    Error error;
    bool is_done = inline_weave(request, &outcome, worded_like_compilers(&report), &error);
    fputs(buffer_string(&report), stderr);
    if (!is_done)
        return report_bad_input(&error);
    print_outcome(request->output ? request->output : request->input, outcome);
    return EXIT_DONE;
}

static int scan(const InlineRequest *request, const char **paths)
{
    Error error;
    for (bool has_blocks; *paths; paths++) {
        if (!inline_scan(request, *paths, &has_blocks, &error))
            return report_bad_input(&error);
        if (has_blocks)
            puts(*paths);
    }
    return EXIT_DONE;
}

static int declare(const InlineRequest *request, const char *assembly, const char **operands)
{
    if (!request->output || !request->linked.count || *operands)
        return report_bad_call(inline_command.name,
                               "--declare takes -o and --link, and no assembly");
    CLEANUP(buffer_deinit) Buffer needed_files = {0}, report = {0};
    Error error;
    bool is_done =
        inline_declare(request, assembly, &needed_files, worded_like_compilers(&report), &error);
    fputs(buffer_string(&needed_files), stdout);
    fputs(buffer_string(&report), stderr);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int prepare(InlineRequest *request, const char *arguments, const char **operands)
{
    if (!request->output || !operands[0] || operands[1])
        return report_bad_call(inline_command.name, "--prepare takes -o and one assembly");
    request->input = operands[0];
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error;
    bool is_done = inline_prepare(request, arguments, worded_like_compilers(&report), &error);
    fputs(buffer_string(&report), stderr);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int run_with(const CliCommand *command, const char **arguments)
{
    CLEANUP(settings_deinit) InlineSettings settings = {.references = references_create()};
    Operands operands;
    int status = options_parse(command, arguments, &settings, &operands);
    if (status != KEEP_PARSING)
        return status;
    InlineRequest *request = &settings.request;
    request->references = settings.references;
    return settings.scans      ? scan(request, operands.items)
           : settings.declared ? declare(request, settings.declared, operands.items)
           : settings.prepared ? prepare(request, settings.prepared, operands.items)
                               : weave(request, operands.items);
}

/* MSBuild passes a response file, as it has more arguments than a command line holds. */
static int run(const CliCommand *command, const char **arguments)
{
    if (!arguments[0] || arguments[0][0] != '@' || arguments[1])
        return run_with(command, arguments);
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths lines = {0};
    Error error;
    if (!file_read_lines(arguments[0] + 1, &arena, &lines, &error))
        return report_bad_input(&error);
    VECTOR_PUSH(&lines, NULL);
    return run_with(command, lines.items);
}

const CliCommand inline_command = {
    .name = "ilk inline",
    .summary = "Weave in the #if IL blocks of an assembly's source files",
    .usage = "[OPTIONS] ASSEMBLY",
    .description = "Weave the #if IL blocks of an assembly's C#, VB or F# files into it, in place. "
                   "The assembly needs a Portable PDB, and must be compiled without optimisation. "
                   "An @FILE alone stands for the arguments on its lines.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run,
};
