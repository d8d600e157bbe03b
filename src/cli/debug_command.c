#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "console/console.h"

static const char help[] =
    "Usage: ilk debug [OPTIONS] ASSEMBLY [ARGUMENT...]\n"
    "Run a .NET program under the debugger. What follows ASSEMBLY goes to the program.\n\n"
    "Options:\n"
    "  -ex COMMAND  Carry out a command first; may be given many times\n"
    "  -x SCRIPT    Carry out the commands in a file, up to the first that fails\n"
    "  --batch      End after those instead of prompting; fail if any of them did\n"
    "  -h, --help   Show this help\n\n"
    "At the prompt, 'help' lists the commands. For example:\n"
    "  ilk debug --batch -ex 'break Program.cs:12' -ex run -ex 'info locals' App.dll";

int debug_command(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"ex", required_argument, NULL, 'e'},
        {"batch", no_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(vector_deinit) StartupActions actions = {0};
    bool batch = false;
    for (int option; (option = getopt_long_only(argc, argv, "+:x:h", long_options, NULL)) != -1;) {
        switch (option) {
        case 'e':
        case 'x':
            VECTOR_PUSH(&actions, (StartupAction){option == 'x', optarg});
            break;
        case 'b':
            batch = true;
            break;
        case 'h':
            puts(help);
            return EXIT_DONE;
        default:
            return report_bad_option("debug", option, argv);
        }
    }
    if (optind == argc)
        return report_bad_call("debug", "expected an assembly to run");
    ConsoleOptions options = {argv[optind], (const char *const *)argv + optind + 1, actions, batch};
    return console_run(&options) ? EXIT_DONE : EXIT_BAD_INPUT;
}
