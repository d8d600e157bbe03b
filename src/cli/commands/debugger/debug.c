#include "base/text.h"
#include "cli/commands/commands.h"
#include "console/console.h"
#include "debug/breakpoints/location.h"
#include "host/launch_profile.h"
#include "host/project.h"
#include "os/terminal.h"

static void options_deinit(ConsoleOptions *options)
{
    vector_deinit(&options->actions);
    vector_deinit(&options->environment);
    vector_deinit(&options->path_rules);
}

static int take_command(const OptionUse *use)
{
    ConsoleOptions *options = use->settings;
    VECTOR_PUSH(&options->actions, (StartupAction){false, use->value});
    return KEEP_PARSING;
}

static int take_script(const OptionUse *use)
{
    ConsoleOptions *options = use->settings;
    VECTOR_PUSH(&options->actions, (StartupAction){true, use->value});
    return KEEP_PARSING;
}

static int take_process_id(const OptionUse *use)
{
    ConsoleOptions *options = use->settings;
    if (!parse_number(span_of(use->value), 10, &options->process_id) || !options->process_id)
        return report_bad_call(use->command->name, "expected a process's id, not '%s'", use->value);
    return KEEP_PARSING;
}

static int list_processes(const OptionUse *use)
{
    (void)use;
    console_list_processes();
    return EXIT_DONE;
}

static int take_path_rule(const OptionUse *use)
{
    ConsoleOptions *options = use->settings;
    if (!strchr(use->value, '='))
        return report_bad_call(use->command->name, "--source-map takes FROM=TO");
    VECTOR_PUSH(&options->path_rules, use->value);
    return KEEP_PARSING;
}

static int take_exact_mode(const OptionUse *use)
{
    ConsoleOptions *options = use->settings;
    Error error;
    return exact_mode_parse(span_of(use->value), &options->exact, &error)
               ? KEEP_PARSING
               : report_bad_call(use->command->name, "--exact: %s", error.message);
}

static const CliOption option_table[] = {
    {"ex", .has_one_dash = true, .value = "COMMAND", CALLS(take_command),
     .help = "Carry out a command first; may be given many times"},
    {.letter = 'e', .value = "COMMAND", CALLS(take_command)},
    {.letter = 'x',
     .value = "SCRIPT",
     .completes = COMPLETE_FILE,
     CALLS(take_script),
     .help = "Carry out the commands in a file, up to the first that fails"},
    {"batch", STORES_FLAG(ConsoleOptions, batch),
     .help = "End after those instead of prompting; fail if any of them did"},
    {"tui", STORES_FLAG(ConsoleOptions, is_full_screen),
     .help = "Show source, IL and machine code on the full screen"},
    {"pid", 'p', .value = "PID", CALLS(take_process_id), .help = "Attach to a process"},
    {"list", CALLS(list_processes), .help = "List the processes that can be attached to"},
    {"cwd", .value = "FOLDER", .completes = COMPLETE_FOLDER,
     STORES_TEXT(ConsoleOptions, launch.folder), .help = "Run the program there"},
    {"env", .value = "NAME=VALUE", STORES_LIST(ConsoleOptions, environment),
     .help = "Set a variable for the program; NAME alone removes one"},
    {"env-file", .value = "FILE", .completes = COMPLETE_FILE,
     STORES_TEXT(ConsoleOptions, environment_file),
     .help = "Set the variables that a file lists as NAME=VALUE"},
    {"launch-profile", .value = "NAME", STORES_TEXT(ConsoleOptions, profile),
     .help = "Start a project with this profile of its launchSettings.json, not the first"},
    {"no-launch-profile", STORES_FLAG(ConsoleOptions, ignores_profiles),
     .help = "Start a project with no profile"},
    {"stop-at-entry", STORES_FLAG(ConsoleOptions, launch.stops_at_entry),
     .help = "Stop each run at its first line"},
    {"follow-children", STORES_FLAG(ConsoleOptions, launch.follows_children),
     .help = "Debug the .NET processes that the program starts, too"},
    {"source-map", .value = "FROM=TO", CALLS(take_path_rule),
     .help = "Find in TO the sources that were compiled in FROM"},
    {"no-just-my-code", STORES_FLAG(ConsoleOptions, steps_into_all_code),
     .help = "Step into all code, and stop at exceptions in it"},
    {"exact", .value = "WHERE", .choices = "auto all off", CALLS(take_exact_mode),
     .help = "Stop at every IL instruction, with its stack: in methods that have a breakpoint or "
             "are entered by stepi (auto), in all your code (all), or nowhere (off)"},
    {"no-precompiled", .value = "MODULES", .is_optional = true,
     STORES_TEXT(ConsoleOptions, no_precompiled),
     .help = "Have the JIT compile all code, or that of these assemblies: A,B"},
    {"no-optimize", .value = "MODULES", .is_optional = true,
     STORES_TEXT(ConsoleOptions, no_optimize),
     .help = "Keep the JIT from optimising any code, or that of these assemblies"},
    {HELP_OPTION},
    {0},
};

/* What is wrong with a combination of options; or null. */
static const char *find_conflict(const ConsoleOptions *options, const Operands *operands)
{
    if (!operands->count && !options->process_id)
        return "expected an assembly to run, a command after --, or -p PID";
    if (operands->count && options->process_id)
        return "expected either a program or -p PID";
    if (options->is_full_screen && options->batch)
        return "expected either --tui or --batch";
    if (options->is_full_screen &&
        !(terminal_is_at(STANDARD_INPUT) && terminal_is_at(STANDARD_OUTPUT)))
        return "--tui needs a terminal for standard input and output";
    return NULL;
}

/* Puts the program that the project builds in its place. */
static bool build_project(ConsoleOptions *options, Arena *arena, VariableChanges *variables,
                          Error *error)
{
    LaunchOptions *launch = &options->launch;
    const char *const *arguments = launch->arguments;
    BuiltProject built;
    if (!project_build(launch->path, arena, &standard_error_notices, &built, error) ||
        (!options->ignores_profiles && !launch_profile_read(built.profiles, options->profile, arena,
                                                            variables, &arguments, error)))
        return false;
    launch->path = built.assembly;
    launch->folder = launch->folder ? launch->folder : built.folder;
    launch->arguments = *launch->arguments ? launch->arguments : arguments;
    return true;
}

/* The variables of --env have the last word. */
static bool prepare_launch(ConsoleOptions *options, Arena *arena, Error *error)
{
    const LaunchOptions *launch = &options->launch;
    CLEANUP(vector_deinit) VariableChanges variables = {0};
    bool is_project = launch->path && !launch->may_be_command && path_is_project(launch->path);
    if (options->profile && !is_project)
        return FAIL(error, "--launch-profile needs a project");
    if ((is_project && !build_project(options, arena, &variables, error)) ||
        (options->environment_file &&
         !environment_file_read(options->environment_file, arena, &variables, error)))
        return false;
    VECTOR_EACH (change, &options->environment)
        VECTOR_PUSH(&variables, *change);
    options->environment.count = 0;
    VECTOR_EACH (change, &variables)
        VECTOR_PUSH(&options->environment, *change);
    return true;
}

static int run(const CliCommand *command, const char **arguments)
{
    CLEANUP(options_deinit) ConsoleOptions options = {0};
    Operands operands;
    int status = options_parse(command, arguments, &options, &operands);
    if (status != KEEP_PARSING)
        return status;
    const char *conflict = find_conflict(&options, &operands);
    if (conflict)
        return report_bad_call(command->name, "%s", conflict);
    options.launch.path = operands.items[0];
    options.launch.arguments = operands.items + (operands.count > 0);
    options.launch.may_be_command = operands.follow_dashes;
    CLEANUP(arena_deinit) Arena arena = {0};
    Error error;
    if (!prepare_launch(&options, &arena, &error))
        return report_bad_input(&error);
    return console_run(&options) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const CliCommand debug_command = {
    .name = "ilk debug",
    .summary = "Run a program under the debugger",
    .usage = "[OPTIONS] PROGRAM [ARGUMENT...]\n"
             "[OPTIONS] -- COMMAND [ARGUMENT...]\n"
             "[OPTIONS] -p PID",
    .description = "Run a .NET program under the debugger, or attach to one. PROGRAM is a .dll or "
                   "the executable of an app; or else a project, its folder or a .cs file, which "
                   "is built first. COMMAND, such as 'dotnet test', is followed to the "
                   "process that runs your code.",
    .epilogue = "At the prompt, 'help' lists the commands. For example:\n"
                "  ilk debug --batch -ex 'break Program.cs:12' -ex run -ex 'info locals' App.dll",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .options_end_at_operand = true,
    .allows_one_dash = true,
    .handles_signals = true,
    .run = run,
};
