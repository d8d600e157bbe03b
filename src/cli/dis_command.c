#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/folder_names.h"
#include "cli/folder_run.h"
#include "text/dis/disassemble.h"

static const char help[] =
    "Usage: ilk dis [OPTIONS] ASSEMBLY\n"
    "  or:  ilk dis [OPTIONS] FOLDER -o FOLDER\n"
    "Turn an assembly and its PDB into IL text, from which `ilk asm` rebuilds both.\n"
    "An ASSEMBLY of - is standard input. Of a single-file app, the files are listed.\n"
    "Of a FOLDER and those below it, each App.dll gives App.il, and each App.exe App.exe.il.\n\n"
    "Options:\n"
    "  -o, --output FILE  Write the text to FILE, and resources and embedded sources to the\n"
    "                     folder FILE.d. Without it, all goes to standard output.\n" BUNDLED_HELP
    "  --no-lines         Leave the PDB out, apart from the names of locals\n"
    "  --source           Show the source lines as comments\n"
    "  --stack            Show the types on the stack before each instruction, as "
    "comments\n" REFERENCE_HELP
    "  --type NAME        Show only the types whose names end so, such as List or Outer/Inner\n"
    "  --method NAME      Show only the methods of this name; Type::Method names the type too\n"
    "  --diffable         Sort the text, and leave out offsets and all else that makes two builds\n"
    "                     differ for no reason\n"
    "  --keep-tokens      Note the token of each reference, for a program that computes them\n"
    "  --color WHEN       Colour the text: always, never, or auto, which is on a terminal unless\n"
    "                     NO_COLOR is set\n"
    "  -h, --help         Show this help\n";

enum {
    OPTION_NO_LINES = 256,
    OPTION_BUNDLED,
    OPTION_SOURCE,
    OPTION_STACK,
    OPTION_TYPE,
    OPTION_METHOD,
    OPTION_DIFFABLE,
    OPTION_KEEP_TOKENS,
    OPTION_COLOUR,
};

/* `when` is null if the option was not given. */
static bool choose_colour(const char *when, DisassembleOptions *options)
{
    when = when ? when : "auto";
    const char *refusal = getenv("NO_COLOR");
    bool suits = !options->output && isatty(STDOUT_FILENO) && !(refusal && *refusal);
    bool always = strcmp(when, "always") == 0, automatic = strcmp(when, "auto") == 0;
    options->markup = always || (automatic && suits) ? MARKUP_TERMINAL : MARKUP_NONE;
    return always || automatic || strcmp(when, "never") == 0;
}

static void select_method(char *name, Selection *selection)
{
    char *colons = strstr(name, "::");
    selection->method = colons ? colons + 2 : name;
    if (colons) {
        *colons = '\0';
        selection->type = name;
    }
}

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
    if (options->bundled || options->selection.type || options->selection.method)
        return report_bad_call("dis", "--bundled, --type and --method take one file, not a folder");
    FolderRequest request = {options->input, options->output, "assemblies", name_of_text};
    return folder_run(&request, disassemble_task, options);
}

int dis_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"bundled", required_argument, NULL, OPTION_BUNDLED},
        {"no-lines", no_argument, NULL, OPTION_NO_LINES},
        {"source", no_argument, NULL, OPTION_SOURCE},
        {"stack", no_argument, NULL, OPTION_STACK},
        {"reference", required_argument, NULL, 'r'},
        {"type", required_argument, NULL, OPTION_TYPE},
        {"method", required_argument, NULL, OPTION_METHOD},
        {"diffable", no_argument, NULL, OPTION_DIFFABLE},
        {"keep-tokens", no_argument, NULL, OPTION_KEEP_TOKENS},
        {"color", required_argument, NULL, OPTION_COLOUR},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(references_release) References *references = references_create();
    DisassembleOptions options = {.references = references, .notices = &standard_error_notices};
    Error error;
    const char *colour = NULL;
    for (int option; (option = getopt_long(argc, argv, ":o:r:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options.output = optarg;
            break;
        case OPTION_BUNDLED:
            options.bundled = optarg;
            break;
        case OPTION_NO_LINES:
            options.without_pdb = true;
            break;
        case OPTION_SOURCE:
            options.with_source = true;
            break;
        case OPTION_STACK:
            options.with_stack = true;
            break;
        case 'r':
            if (!references_add(references, optarg, &error))
                return report_bad_input(&error);
            break;
        case OPTION_TYPE:
            options.selection.type = optarg;
            break;
        case OPTION_METHOD:
            select_method(optarg, &options.selection);
            break;
        case OPTION_DIFFABLE:
            options.diffable = options.without_pdb = true;
            break;
        case OPTION_KEEP_TOKENS:
            options.keeps_tokens = true;
            break;
        case OPTION_COLOUR:
            colour = optarg;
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
    if (options.keeps_tokens && options.diffable)
        return report_bad_call("dis", "--diffable changes tokens, so it cannot keep them");
    if (!choose_colour(colour, &options))
        return report_bad_call("dis", "--color takes always, never or auto, not '%s'", colour);
    options.input = argv[optind];
    if (names_a_folder(options.input))
        return disassemble_folder(&options);
    return disassemble(&options, &error) ? EXIT_DONE : report_bad_input(&error);
}
