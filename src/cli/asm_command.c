#include <getopt.h>
#include <stdio.h>

#include "base/path.h"
#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/folder_names.h"
#include "cli/folder_run.h"
#include "os/file.h"
#include "os/workers.h"
#include "text/asm/assemble.h"

static const char help[] =
    "Usage: ilk asm [OPTIONS] TEXT.il...\n"
    "  or:  ilk asm [OPTIONS] FOLDER [-o FOLDER]\n"
    "Turn IL text into an assembly. Text with lines also gives a PDB, and text with an entry\n"
    "point a runtimeconfig.json, unless there is one. A TEXT or a FILE of - is a pipe.\n"
    "Of a FOLDER and those below it, each App.il gives App.dll, and each App.exe.il App.exe.\n\n"
    "Options:\n"
    "  -o, --output FILE  Write the assembly to FILE, instead of TEXT.dll\n"
    "  --debug            Keep the JIT from optimising, and write a PDB. If the text has no\n"
    "                     .line, the PDB maps the code to the IL text itself.\n"
    "  --debug=impl       The same, but let the JIT choose its own sequence points\n"
    "  --debug=opt        Write the PDB, but let the JIT optimise\n"
    "  --pathmap RULES    Change the starts of the paths in the PDB, so that it is the same from\n"
    "                     any folder: ON_DISK=IN_PDB,...\n"
    "  --key FILE.snk     Sign with this strong-name key\n"
    "  --check            Run `ilk check` on the result, report by the text's lines, and write\n"
    "                     nothing if there is a finding\n" REFERENCE_HELP
    "  -h, --help         Show this help\n";

enum {
    OPTION_DEBUG = 256,
    OPTION_PATHMAP,
    OPTION_KEY,
    OPTION_CHECK,
};

static uint32_t debug_mode(const char *value)
{
    return !value                           ? DEBUG_EXPLICIT
           : strcasecmp(value, "impl") == 0 ? DEBUG_IMPLICIT
           : strcasecmp(value, "opt") == 0  ? DEBUG_OPTIMISED
                                            : DEBUG_AS_WRITTEN;
}

static int run(AssembleOptions options)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (!options.output)
        options.output = path_with_extension(&arena, options.inputs[0], ".dll");
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error;
    bool assembled = assemble(&options, &report, &error);
    report_lines(&report);
    if (options.check && (assembled || options.check->findings.count)) {
        CLEANUP(findings_deinit) Findings findings = {.stream = stderr};
        findings_add(&findings, options.output, options.check);
        findings_finish(&findings);
    }
    return assembled ? EXIT_DONE : report_bad_input(&error);
}

/* Listing a folder for each of its texts would cost the square of their number. */
typedef struct Surroundings {
    const char *folder;
    References *references;
} Surroundings;

typedef struct FolderAssembly {
    const AssembleOptions *options;
    Surroundings latest[MOST_WORKERS];
} FolderAssembly;

static bool assemble_task(void *context, const FolderTask *task, FolderResult *result)
{
    FolderAssembly *run = context;
    AssembleOptions options = *run->options;
    Surroundings *around = &run->latest[result->worker];
    if (around->folder != task->folder) {
        references_destroy(around->references);
        *around = (Surroundings){task->folder, references_copy(options.references)};
        references_add_folder_of(around->references, task->input);
    }
    options.references = around->references;
    options.inputs = (const char *[]){task->input, NULL};
    options.output = task->output;
    return assemble(&options, &result->lines, &result->error);
}

static int assemble_folder(const AssembleOptions *options)
{
    const char *input = options->inputs[0], *output = options->output ? options->output : input;
    if (options->inputs[1])
        return report_bad_call("asm", "%s is a folder, so it must be the only input", input);
    if (strcmp(output, STANDARD_STREAM) == 0)
        return report_bad_call("asm", "%s is a folder, so -o must name one", input);
    if (options->check)
        return report_bad_call("asm", "--check takes one assembly: run `ilk check` on the results");
    FolderAssembly run = {.options = options};
    FolderRequest request = {input, output, ".il files", name_of_assembly};
    int status = folder_run(&request, assemble_task, &run);
    for (size_t i = 0; i < COUNT_OF(run.latest); i++)
        references_destroy(run.latest[i].references);
    return status;
}

int asm_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"debug", optional_argument, NULL, OPTION_DEBUG},
        {"pathmap", required_argument, NULL, OPTION_PATHMAP},
        {"key", required_argument, NULL, OPTION_KEY},
        {"check", no_argument, NULL, OPTION_CHECK},
        {"reference", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(check_report_deinit) CheckReport check = {0};
    CLEANUP(path_map_deinit) PathMap path_map = {0};
    AssembleOptions options = {.path_map = &path_map, .references = references};
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":o:r:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options.output = optarg;
            break;
        case OPTION_DEBUG:
            options.debug = debug_mode(optarg);
            if (!options.debug)
                return report_bad_call("asm", "--debug takes impl or opt, not '%s'", optarg);
            break;
        case OPTION_PATHMAP:
            if (!path_map_parse(span_of(optarg), &path_map, NULL, &error))
                return report_bad_call("asm", "--pathmap: %s", error.message);
            break;
        case OPTION_KEY:
            options.key = optarg;
            break;
        case OPTION_CHECK:
            options.check = &check;
            break;
        case 'r':
            if (!references_add(references, optarg, &error))
                return report_bad_input(&error);
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option("asm", option, argv);
        }
    }
    if (optind == argc)
        return report_bad_call("asm", "expected a file of IL text");
    if (!options.output && strcmp(argv[optind], STANDARD_STREAM) == 0)
        return report_bad_call("asm", "text from standard input needs -o");
    options.inputs = (const char *const *)argv + optind;
    if (names_a_folder(options.inputs[0]))
        return assemble_folder(&options);
    references_add_folder_of(references, options.inputs[0]);
    return run(options);
}
