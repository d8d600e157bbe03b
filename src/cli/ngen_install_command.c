/* `ilk ngen install` and `ilk ngen uninstall`. */
#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "ngen/ngen.h"

#define COMMON_HELP                                             \
    "  --with-dependencies  Take the app's own libraries too\n" \
    "  -h, --help           Show this help\n"

static const char install_help[] =
    "Usage: ilk ngen install [OPTIONS] ASSEMBLY...\n"
    "Precompile each assembly in place, for the .NET that its app runs on, and keep the original.\n"
    "The code is debuggable or optimised as its DebuggableAttribute says.\n\n"
    "Options:\n"
    "  --debug              Make debuggable code\n"
    "  --optimize           Make optimised code\n"
    "  --crossgen PATH      Use this crossgen2, crossgen2.dll or package folder, not "
    "NuGet's\n" COMMON_HELP;

static const char uninstall_help[] =
    "Usage: ilk ngen uninstall [OPTIONS] ASSEMBLY...\n"
    "Put back the original of each assembly, unless it has been built again since.\n\n"
    "Options:\n" COMMON_HELP;

enum {
    OPTION_DEBUG = 256,
    OPTION_OPTIMIZE,
    OPTION_CROSSGEN,
    OPTION_WITH_DEPENDENCIES,
};

/* Those from FIRST_COMMON_OPTION on are for both commands. */
static const struct option options[] = {
    {"debug", no_argument, NULL, OPTION_DEBUG},
    {"optimize", no_argument, NULL, OPTION_OPTIMIZE},
    {"crossgen", required_argument, NULL, OPTION_CROSSGEN},
    {"with-dependencies", no_argument, NULL, OPTION_WITH_DEPENDENCIES},
    {"help", no_argument, NULL, 'h'},
    {0},
};

enum {
    FIRST_COMMON_OPTION = OPTION_WITH_DEPENDENCIES - OPTION_DEBUG
};

typedef struct Action {
    const char *name, *help;
    const struct option *options;
    bool (*perform)(const NgenRequest *request, NgenReport *report, Error *error);
} Action;

static void print_outcome(const NgenOutcome *outcome)
{
    static const char *const results[] = {
        [NGEN_PRECOMPILED] = "precompiled",
        [NGEN_UP_TO_DATE] = "already precompiled",
        [NGEN_PASSED_OVER] = "passed over",
        [NGEN_RESTORED] = "restored",
        [NGEN_NOT_INSTALLED] = "not precompiled, so there is nothing to restore",
        [NGEN_SUPERSEDED] =
            "replaced or deleted since it was precompiled; removed its stale original",
    };
    printf("%s: %s", outcome->path, results[outcome->result]);
    if (outcome->recipe.major_version)
        printf(" for .NET %u, %s", outcome->recipe.major_version,
               outcome->recipe.is_debuggable ? "debuggable" : "optimised");
    if (outcome->reason)
        printf(" (%s)", outcome->reason);
    putchar('\n');
}

static int perform(const Action *action, const NgenRequest *request)
{
    CLEANUP(ngen_report_deinit) NgenReport report = {0};
    Error error;
    bool is_done = action->perform(request, &report, &error);
    VECTOR_EACH (outcome, &report.outcomes)
        print_outcome(outcome);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int run(const Action *action, int argc, char **argv)
{
    NgenRequest request = {.notices = &standard_error_notices};
    for (int option; (option = getopt_long(argc, argv, ":h", action->options, NULL)) != -1;) {
        switch (option) {
        case OPTION_DEBUG:
        case OPTION_OPTIMIZE: {
            NgenChoice choice = option == OPTION_DEBUG ? NGEN_DEBUGGABLE : NGEN_OPTIMISED;
            if (request.choice != NGEN_AS_ATTRIBUTE_SAYS && request.choice != choice)
                return report_bad_call(action->name, "--debug and --optimize exclude each other");
            request.choice = choice;
            break;
        }
        case OPTION_CROSSGEN:
            request.crossgen = optarg;
            break;
        case OPTION_WITH_DEPENDENCIES:
            request.with_dependencies = true;
            break;
        case 'h':
            fputs(action->help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option(action->name, option, argv);
        }
    }
    if (optind == argc)
        return report_bad_call(action->name, "expected an assembly");
    request.paths =
        (Paths){.items = (const char **)argv + optind, .count = (size_t)(argc - optind)};
    return perform(action, &request);
}

int ngen_install_command(int argc, char **argv)
{
    return run(&(Action){"ngen install", install_help, options, ngen_install}, argc, argv);
}

int ngen_uninstall_command(int argc, char **argv)
{
    const struct option *common = options + FIRST_COMMON_OPTION;
    return run(&(Action){"ngen uninstall", uninstall_help, common, ngen_uninstall}, argc, argv);
}
