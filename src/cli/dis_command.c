#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "dis/disassemble.h"

static const char help[] =
    "Usage: ilk dis [OPTIONS] ASSEMBLY\n"
    "Turn an assembly and its PDB into IL text, from which `ilk asm` rebuilds both.\n\n"
    "Options:\n"
    "  -o, --output FILE  Write the text to FILE, and resources and embedded sources to the\n"
    "                     folder FILE.d. Without it, all goes to standard output.\n"
    "  --no-lines         Leave the PDB out, apart from the names of locals\n"
    "  --source           Show the source lines as comments\n"
    "  -h, --help         Show this help\n";

enum {
    OPTION_NO_LINES = 256,
    OPTION_SOURCE
};

int dis_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"no-lines", no_argument, NULL, OPTION_NO_LINES},
        {"source", no_argument, NULL, OPTION_SOURCE},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    DisassembleOptions options = {.notices = &standard_error_notices};
    for (int option; (option = getopt_long(argc, argv, ":o:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options.output = optarg;
            break;
        case OPTION_NO_LINES:
            options.without_pdb = true;
            break;
        case OPTION_SOURCE:
            options.with_source = true;
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option("dis", option, argv);
        }
    }
    if (argc - optind != 1)
        return report_bad_call("dis", "expected one assembly, but got %d", argc - optind);
    options.input = argv[optind];
    Error error;
    return disassemble(&options, &error) ? EXIT_DONE : report_bad_input(&error);
}
