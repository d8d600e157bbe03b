#include <getopt.h>

#include "cli/commands.h"
#include "cli/findings.h"
#include "os/workers.h"

static const char help[] =
    "Usage: ilk check [OPTIONS] ASSEMBLY...\n"
    "Find the IL that the runtime would refuse, and the references that it would not resolve.\n"
    "The exit status is 1 if there is any. An ASSEMBLY of - is standard input.\n\n"
    "Options:\n" REFERENCE_HELP "  --json             Write the result as one JSON object\n"
    "  -h, --help         Show this help\n";

enum {
    OPTION_JSON = 256
};

typedef struct Outcome {
    bool is_read;
    CheckReport report;
    Error error;
} Outcome;

typedef struct Run {
    char **paths;
    References *references;
    Findings findings;
    Outcome outcomes[WORKERS_WINDOW];
} Run;

static void run_deinit(Run *run)
{
    findings_deinit(&run->findings);
    references_destroy(run->references);
}

static void check_one(void *context, size_t job, size_t worker)
{
    (void)worker;
    Run *run = context;
    Outcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    outcome->report = (CheckReport){0};
    outcome->is_read =
        check_file(run->paths[job], run->references, &outcome->report, &outcome->error);
}

static bool report_one(void *context, size_t job)
{
    Run *run = context;
    Outcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    if (outcome->is_read)
        findings_add(&run->findings, run->paths[job], &outcome->report);
    else
        findings_add_unreadable(&run->findings, run->paths[job], &outcome->error);
    check_report_deinit(&outcome->report);
    return true;
}

int check_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"reference", required_argument, NULL, 'r'},
        {"json", no_argument, NULL, OPTION_JSON},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(run_deinit) Run run = {.references = references_create(), .findings.stream = stdout};
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":r:h", known, NULL)) != -1;) {
        switch (option) {
        case 'r':
            if (!references_add(run.references, optarg, &error))
                return report_bad_input(&error);
            break;
        case OPTION_JSON:
            findings_use_json(&run.findings);
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option("check", option, argv);
        }
    }
    if (optind == argc)
        return report_bad_call("check", "expected an assembly");
    run.paths = argv + optind;
    bool finished =
        workers_run(&(Jobs){(size_t)(argc - optind), &run, check_one, .deliver = report_one});
    return finished ? findings_finish(&run.findings) : EXIT_BAD_INPUT;
}
