#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "inline/inline.h"

static const char help[] =
    "Usage: ilk inline [OPTIONS] ASSEMBLY\n"
    "Weave the #if IL blocks of an assembly's C#, VB or F# files into it, in place. The assembly\n"
    "needs a Portable PDB, and must be compiled without optimisation. An @FILE alone stands\n"
    "for the arguments on its lines.\n\n"
    "Options:\n"
    "  -o, --output FILE  Write the result to FILE, and its PDB beside that\n"
    "  --key FILE.snk     Sign again with this strong-name key\n"
    "  --link FILE.il     Add the classes of a file of IL too\n"
    "  --graft FILE       Take the methods without blocks from this optimised build of the "
    "sources\n"
    "  --optimize         Let the JIT optimise the result, as in a Release build\n"
    "  --no-pdb           Give the result no PDB\n"
    "  --define SYMBOLS   The compiler's symbols, where the PDB does not record them\n"
    "  --pathmap RULES    The compiler's -pathmap: ON_DISK=IN_PDB,...\n" REFERENCE_HELP
    "  -h, --help         Show this help\n\n"
    "Options for a build:\n"
    "  --scan             Instead, take source files, and print those that have blocks\n"
    "  --declare NAME     Instead, write to -o a reference that shows the linked classes to the\n"
    "                     compiler of the assembly NAME, and print the files that they need\n"
    "  --prepare FILE     Instead, write to -o a response file that compiles the other of the two\n"
    "                     builds that --graft needs. FILE has the arguments that made ASSEMBLY\n";

enum {
    OPTION_KEY = 256,
    OPTION_LINK,
    OPTION_GRAFT,
    OPTION_OPTIMIZE,
    OPTION_NO_PDB,
    OPTION_DEFINE,
    OPTION_PATHMAP,
    OPTION_SCAN,
    OPTION_DECLARE,
    OPTION_PREPARE,
};

static const struct option known[] = {
    {"output", required_argument, NULL, 'o'},
    {"key", required_argument, NULL, OPTION_KEY},
    {"link", required_argument, NULL, OPTION_LINK},
    {"graft", required_argument, NULL, OPTION_GRAFT},
    {"optimize", no_argument, NULL, OPTION_OPTIMIZE},
    {"no-pdb", no_argument, NULL, OPTION_NO_PDB},
    {"define", required_argument, NULL, OPTION_DEFINE},
    {"pathmap", required_argument, NULL, OPTION_PATHMAP},
    {"reference", required_argument, NULL, 'r'},
    {"scan", no_argument, NULL, OPTION_SCAN},
    {"declare", required_argument, NULL, OPTION_DECLARE},
    {"prepare", required_argument, NULL, OPTION_PREPARE},
    {"help", no_argument, NULL, 'h'},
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

static int weave(InlineRequest *request, char **operands)
{
    if (!operands[0] || operands[1])
        return report_bad_call("inline", "expected one assembly");
    request->input = operands[0];
    if (strcmp(request->output ? request->output : request->input, STANDARD_STREAM) == 0)
        return report_bad_call("inline", "an assembly with its PDB cannot go through a pipe");
    CLEANUP(buffer_deinit) Buffer report = {0};
    InlineOutcome outcome;
    Error error;
    bool is_done = inline_weave(request, &outcome, &report, &error);
    fputs(buffer_string(&report), stderr);
    if (!is_done)
        return report_bad_input(&error);
    print_outcome(request->output ? request->output : request->input, outcome);
    return EXIT_DONE;
}

static int scan(const InlineRequest *request, char **paths)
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

static int declare(const InlineRequest *request, const char *assembly, char **operands)
{
    if (!request->output || !request->linked.count || *operands)
        return report_bad_call("inline", "--declare takes -o and --link, and no assembly");
    CLEANUP(buffer_deinit) Buffer needed_files = {0}, report = {0};
    Error error;
    bool is_done = inline_declare(request, assembly, &needed_files, &report, &error);
    fputs(buffer_string(&needed_files), stdout);
    fputs(buffer_string(&report), stderr);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int prepare(InlineRequest *request, const char *arguments, char **operands)
{
    if (!request->output || !operands[0] || operands[1])
        return report_bad_call("inline", "--prepare takes -o and one assembly");
    request->input = operands[0];
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error;
    bool is_done = inline_prepare(request, arguments, &report, &error);
    fputs(buffer_string(&report), stderr);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

/* Says whether the option is one that only sets a field. */
static bool take_setting(InlineRequest *request, int option)
{
    if (option == 'o')
        request->output = optarg;
    else if (option == OPTION_KEY)
        request->key = optarg;
    else if (option == OPTION_LINK)
        VECTOR_PUSH(&request->linked, optarg);
    else if (option == OPTION_GRAFT)
        request->optimised = optarg;
    else if (option == OPTION_OPTIMIZE)
        request->optimises = true;
    else if (option == OPTION_NO_PDB)
        request->without_pdb = true;
    else if (option == OPTION_DEFINE)
        request->defined = optarg;
    else
        return false;
    return true;
}

static int run(int argc, char **argv)
{
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(inline_request_deinit) InlineRequest request = {.references = references};
    const char *declared = NULL, *prepared = NULL;
    bool scans = false;
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":o:r:h", known, NULL)) != -1;) {
        switch (option) {
        case OPTION_PATHMAP:
            if (!path_map_parse(span_of(optarg), &request.to_pdb, &request.to_disk, &error))
                return report_bad_call("inline", "--pathmap: %s", error.message);
            break;
        case 'r':
            if (!references_add(references, optarg, &error))
                return report_bad_input(&error);
            break;
        case OPTION_SCAN:
            scans = true;
            break;
        case OPTION_DECLARE:
            declared = optarg;
            break;
        case OPTION_PREPARE:
            prepared = optarg;
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            if (!take_setting(&request, option))
                return report_bad_option("inline", option, argv);
        }
    }
    return scans      ? scan(&request, argv + optind)
           : declared ? declare(&request, declared, argv + optind)
           : prepared ? prepare(&request, prepared, argv + optind)
                      : weave(&request, argv + optind);
}

/* A build has more arguments than a command line holds, and would have to quote them for a shell.
 */
int inline_command(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] != '@')
        return run(argc, argv);
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths arguments = {0};
    Error error;
    VECTOR_PUSH(&arguments, argv[0]);
    if (!file_read_lines(argv[1] + 1, &arena, &arguments, &error))
        return report_bad_input(&error);
    VECTOR_PUSH(&arguments, NULL);
    return run((int)arguments.count - 1, (char **)arguments.items);
}
