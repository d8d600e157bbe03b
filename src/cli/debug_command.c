#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "console/console.h"
#include "debug/breakpoints/location.h"

static const char help[] =
    "Usage: ilk debug [OPTIONS] PROGRAM [ARGUMENT...]\n"
    "  or:  ilk debug [OPTIONS] -- COMMAND [ARGUMENT...]\n"
    "  or:  ilk debug [OPTIONS] -p PID\n"
    "Run a .NET program under the debugger, or attach to one. PROGRAM is a .dll or the executable\n"
    "of an app. COMMAND, such as 'dotnet test', is followed to the process that runs your code.\n\n"
    "Options:\n"
    "  -ex COMMAND           Carry out a command first; may be given many times\n"
    "  -x SCRIPT             Carry out the commands in a file, up to the first that fails\n"
    "  --batch               End after those instead of prompting; fail if any of them did\n"
    "  --tui                 Show source, IL and machine code on the full screen\n"
    "  -p, --pid PID         Attach to a process\n"
    "  --list                List the processes that can be attached to\n"
    "  --cwd FOLDER          Run the program there\n"
    "  --env NAME=VALUE      Set a variable for it; NAME alone removes one\n"
    "  --stop-at-entry       Stop each run at its first line\n"
    "  --source-map FROM=TO  Find in TO the sources that were compiled in FROM\n"
    "  --no-just-my-code     Step into all code, and stop at exceptions in it\n"
    "  --exact=WHERE         Stop at every IL instruction, with its stack: in methods that have a\n"
    "                        breakpoint or are entered by stepi (auto), in all your code, or off\n"
    "  --no-precompiled[=MODULES]\n"
    "                        Have the JIT compile all code, or that of these assemblies: A,B\n"
    "  --no-optimize[=MODULES]\n"
    "                        Keep the JIT from optimising it\n"
    "  -h, --help            Show this help\n\n"
    "At the prompt, 'help' lists the commands. For example:\n"
    "  ilk debug --batch -ex 'break Program.cs:12' -ex run -ex 'info locals' App.dll";

enum {
    OPTION_BATCH = 256,
    OPTION_TUI,
    OPTION_LIST,
    OPTION_CWD,
    OPTION_ENV,
    OPTION_STOP_AT_ENTRY,
    OPTION_SOURCE_MAP,
    OPTION_ALL_CODE,
    OPTION_EXACT,
    OPTION_NO_PRECOMPILED,
    OPTION_NO_OPTIMIZE,
    GO_ON = -1, /* In place of an exit status. */
};

static void options_deinit(ConsoleOptions *options)
{
    vector_deinit(&options->actions);
    vector_deinit(&options->environment);
    vector_deinit(&options->path_rules);
}

static int take_option(ConsoleOptions *options, int option, char **argv)
{
    Error error;
    switch (option) {
    case 'e':
    case 'x':
        VECTOR_PUSH(&options->actions, (StartupAction){option == 'x', optarg});
        return GO_ON;
    case 'p':
        return parse_number(span_of(optarg), 10, &options->process_id) && options->process_id
                   ? GO_ON
                   : report_bad_call("debug", "expected a process's id, not '%s'", optarg);
    case OPTION_BATCH:
        options->batch = true;
        return GO_ON;
    case OPTION_TUI:
        options->is_full_screen = true;
        return GO_ON;
    case OPTION_CWD:
        options->target.folder = optarg;
        return GO_ON;
    case OPTION_ENV:
        VECTOR_PUSH(&options->environment, optarg);
        return GO_ON;
    case OPTION_STOP_AT_ENTRY:
        options->target.stops_at_entry = true;
        return GO_ON;
    case OPTION_SOURCE_MAP:
        VECTOR_PUSH(&options->path_rules, optarg);
        return strchr(optarg, '=') ? GO_ON : report_bad_call("debug", "--source-map takes FROM=TO");
    case OPTION_ALL_CODE:
        options->steps_into_all_code = true;
        return GO_ON;
    case OPTION_EXACT:
        return exact_mode_parse(span_of(optarg), &options->exact, &error)
                   ? GO_ON
                   : report_bad_call("debug", "--exact: %s", error.message);
    case OPTION_NO_PRECOMPILED:
        options->no_precompiled = optarg ? optarg : "";
        return GO_ON;
    case OPTION_NO_OPTIMIZE:
        options->no_optimize = optarg ? optarg : "";
        return GO_ON;
    case OPTION_LIST:
        console_list_processes();
        return EXIT_DONE;
    case 'h':
        puts(help);
        return EXIT_DONE;
    default:
        return report_bad_option("debug", option, argv);
    }
}

int debug_command(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"ex", required_argument, NULL, 'e'},
        {"batch", no_argument, NULL, OPTION_BATCH},
        {"tui", no_argument, NULL, OPTION_TUI},
        {"pid", required_argument, NULL, 'p'},
        {"list", no_argument, NULL, OPTION_LIST},
        {"cwd", required_argument, NULL, OPTION_CWD},
        {"env", required_argument, NULL, OPTION_ENV},
        {"stop-at-entry", no_argument, NULL, OPTION_STOP_AT_ENTRY},
        {"source-map", required_argument, NULL, OPTION_SOURCE_MAP},
        {"no-just-my-code", no_argument, NULL, OPTION_ALL_CODE},
        {"exact", required_argument, NULL, OPTION_EXACT},
        {"no-precompiled", optional_argument, NULL, OPTION_NO_PRECOMPILED},
        {"no-optimize", optional_argument, NULL, OPTION_NO_OPTIMIZE},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(options_deinit) ConsoleOptions options = {0};
    for (int option;
         (option = getopt_long_only(argc, argv, "+:e:x:p:h", long_options, NULL)) != -1;) {
        int status = take_option(&options, option, argv);
        if (status != GO_ON)
            return status;
    }
    if (optind == argc && !options.process_id)
        return report_bad_call("debug",
                               "expected an assembly to run, a command after --, or -p PID");
    if (optind < argc && options.process_id)
        return report_bad_call("debug", "expected either a program or -p PID");
    if (options.is_full_screen && options.batch)
        return report_bad_call("debug", "expected either --tui or --batch");
    if (options.is_full_screen && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
        return report_bad_call("debug", "--tui needs a terminal for standard input and output");
    options.target.path = argv[optind];
    options.target.arguments = (const char *const *)argv + optind + (optind < argc);
    options.target.may_be_command = strcmp(argv[optind - 1], "--") == 0;
    return console_run(&options) ? EXIT_DONE : EXIT_BAD_INPUT;
}
