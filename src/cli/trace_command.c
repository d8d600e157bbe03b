#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "console/trace.h"
#include "debug/breakpoints/location.h"

static const char help[] =
    "Usage: ilk trace [OPTIONS] --method NAME PROGRAM [ARGUMENT...]\n"
    "Run a .NET program, and print each IL instruction of a method as it runs, with the\n"
    "evaluation stack before it. The trace goes to standard error. The exit status is the "
    "program's.\n\n"
    "Options:\n"
    "  --method NAME      The method, as for a breakpoint: Mix, Program.Mix or 'Mix(int, int)'\n"
    "  --callees          Trace the methods of your code that it calls too\n"
    "  -o, --output FILE  Write the trace to FILE; - is standard output\n"
    "  --json             Write one JSON object a line\n"
    "  --limit COUNT      Stop tracing after so many instructions, and let the program run on\n"
    "  -h, --help         Show this help\n";

enum {
    OPTION_METHOD = 256,
    OPTION_CALLEES,
    OPTION_JSON,
    OPTION_LIMIT,
};

static int run(TraceOptions options, char **command, bool follows_dashes)
{
    if (!options.method)
        return report_bad_call("trace", "expected --method NAME, before the program");
    if (!*command)
        return report_bad_call("trace", "expected a program to run");
    options.target =
        (Target){*command, (const char *const *)command + 1, .may_be_command = follows_dashes};
    int status;
    Error error;
    return trace_run(&options, &status, &error) ? status : report_bad_input(&error);
}

int trace_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"method", required_argument, NULL, OPTION_METHOD},
        {"callees", no_argument, NULL, OPTION_CALLEES},
        {"output", required_argument, NULL, 'o'},
        {"json", no_argument, NULL, OPTION_JSON},
        {"limit", required_argument, NULL, OPTION_LIMIT},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    TraceOptions options = {0};
    unsigned method_count = 0;
    for (int option; (option = getopt_long(argc, argv, "+:o:h", known, NULL)) != -1;) {
        switch (option) {
        case OPTION_METHOD:
            if (method_count++)
                return report_bad_call("trace", "--method can be given only once");
            options.method = optarg;
            break;
        case OPTION_CALLEES:
            options.with_callees = true;
            break;
        case 'o':
            options.output = optarg;
            break;
        case OPTION_JSON:
            options.as_json = true;
            break;
        case OPTION_LIMIT:
            if (!parse_number(span_of(optarg), 10, &options.limit) || !options.limit)
                return report_bad_call("trace", "--limit takes a count from 1 on, not '%s'",
                                       optarg);
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option("trace", option, argv);
        }
    }
    return run(options, argv + optind, strcmp(argv[optind - 1], "--") == 0);
}
