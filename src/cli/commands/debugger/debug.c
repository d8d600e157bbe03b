#include "cli/commands/commands.h"
#include "console/console.h"
#include "debug/breakpoints/location.h"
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
    return console_run(&options) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const CliCommand debug_command = {
    .name = "ilk debug",
    .summary = "Run a program under the debugger",
    .usage = "[OPTIONS] PROGRAM [ARGUMENT...]\n"
             "[OPTIONS] -- COMMAND [ARGUMENT...]\n"
             "[OPTIONS] -p PID",
    .description = "Run a .NET program under the debugger, or attach to one. PROGRAM is a .dll or "
                   "the executable of an app. COMMAND, such as 'dotnet test', is followed to the "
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
