#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "dap/dap.h"

static const char help[] =
    "Usage: ilk dap\n"
    "Speak the Debug Adapter Protocol on standard input and output. An editor starts this.\n"
    "'ilk --interpreter=vscode' does the same, and so stands in for netcoredbg.\n\n"
    "Options:\n"
    "  -h, --help  Show this help";

int dap_command(int argc, char **argv)
{
    enum {
        OPTION_OF_NETCOREDBG = 256,
        OPTION_LEND_TERMINAL,
    };
    static const struct option long_options[] = {
        {"interpreter", required_argument, NULL, OPTION_OF_NETCOREDBG},
        {"engineLogging", optional_argument, NULL, OPTION_OF_NETCOREDBG},
        {"log", optional_argument, NULL, OPTION_OF_NETCOREDBG},
        {DAP_LEND_TERMINAL_OPTION, required_argument, NULL, OPTION_LEND_TERMINAL},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        if (option == OPTION_LEND_TERMINAL)
            return dap_lend_terminal(optarg, &error) ? EXIT_DONE : report_bad_input(&error);
        if (option == 'h') {
            puts(help);
            return EXIT_DONE;
        }
        if (option != OPTION_OF_NETCOREDBG)
            return report_bad_option("dap", option, argv);
    }
    if (optind < argc)
        return report_bad_call("dap", "unexpected argument '%s'", argv[optind]);
    return dap_serve(&error) ? EXIT_DONE : report_bad_input(&error);
}
