/* `ilk ngen install` and `ilk ngen uninstall`. */
#include <stdio.h>

#include "cli/commands/commands.h"
#include "ngen/ngen.h"

static int choose_code(const OptionUse *use, NgenChoice choice)
{
    NgenRequest *request = use->settings;
    if (request->choice != NGEN_AS_ATTRIBUTE_SAYS && request->choice != choice)
        return report_bad_call(use->command->name, "--debug and --optimize exclude each other");
    request->choice = choice;
    return KEEP_PARSING;
}

static int take_debug(const OptionUse *use)
{
    return choose_code(use, NGEN_DEBUGGABLE);
}

static int take_optimize(const OptionUse *use)
{
    return choose_code(use, NGEN_OPTIMISED);
}

#define WITH_DEPENDENCIES_OPTION                                              \
    .name = "with-dependencies", STORES_FLAG(NgenRequest, with_dependencies), \
    .help = "Take the app's own libraries too"

static const CliOption install_options[] = {
    {"debug", CALLS(take_debug), .help = "Make debuggable code"},
    {"optimize", CALLS(take_optimize), .help = "Make optimised code"},
    {"platform", .value = "RID", STORES_TEXT(NgenRequest, platform),
     .help = "Make code for this platform, such as win-x64 or linux-arm64"},
    {"crossgen", .value = "PATH", .completes = COMPLETE_FILE, STORES_TEXT(NgenRequest, crossgen),
     .help = "Use this crossgen2, crossgen2.dll or package folder, not NuGet's"},
    {WITH_DEPENDENCIES_OPTION},
    {HELP_OPTION},
    {0},
};

static const CliOption uninstall_options[] = {
    {WITH_DEPENDENCIES_OPTION},
    {HELP_OPTION},
    {0},
};

static void print_outcome(const NgenOutcome *outcome)
{
    static const char *const results[] = {
        [NGEN_PRECOMPILED] = "precompiled",
        [NGEN_UP_TO_DATE] = "already precompiled",
        [NGEN_PASSED_OVER] = "passed over",
        [NGEN_RESTORED] = "restored",
        [NGEN_NOT_INSTALLED] = "not precompiled, so there is nothing to restore",
        [NGEN_SUPERSEDED] =
            "replaced or deleted since it was precompiled; removed its stale original",
    };
    printf("%s: %s", outcome->path, results[outcome->result]);
    if (outcome->recipe.major_version)
        printf(" for .NET %u%s%s, %s", outcome->recipe.major_version,
               outcome->other_platform ? " on " : "",
               outcome->other_platform ? outcome->other_platform : "",
               outcome->recipe.is_debuggable ? "debuggable" : "optimised");
    if (outcome->reason)
        printf(" (%s)", outcome->reason);
    putchar('\n');
}

static int run(const CliCommand *command, const char **arguments,
               bool (*perform)(const NgenRequest *, NgenReport *, Error *))
{
    NgenRequest request = {.notices = &standard_error_notices};
    Operands operands;
    int status = options_parse(command, arguments, &request, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (!operands.count)
        return report_bad_call(command->name, "expected an assembly");
    request.paths = (Paths){.items = operands.items, .count = operands.count};
    CLEANUP(ngen_report_deinit) NgenReport report = {0};
    Error error;
    bool is_done = perform(&request, &report, &error);
    VECTOR_EACH (outcome, &report.outcomes)
        print_outcome(outcome);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int run_install(const CliCommand *command, const char **arguments)
{
    return run(command, arguments, ngen_install);
}

static int run_uninstall(const CliCommand *command, const char **arguments)
{
    return run(command, arguments, ngen_uninstall);
}

const CliCommand ngen_install_command = {
    .name = "ilk ngen install",
    .summary = "Precompile an assembly in place, and keep the original",
    .usage = "[OPTIONS] ASSEMBLY...",
    .description =
        "Precompile each assembly in place, for the .NET that its app runs on, and keep the "
        "original. The code is debuggable or optimised as its DebuggableAttribute says.",
    .options = install_options,
    .operands = COMPLETE_FILE,
    .run = run_install,
};

const CliCommand ngen_uninstall_command = {
    .name = "ilk ngen uninstall",
    .summary = "Put the original back",
    .usage = "[OPTIONS] ASSEMBLY...",
    .description = "Put back the original of each assembly, unless it has been built again since.",
    .options = uninstall_options,
    .operands = COMPLETE_FILE,
    .run = run_uninstall,
};
