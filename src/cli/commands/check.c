
#include "cli/commands/commands.h"
#include "cli/output/findings.h"
#include "os/workers.h"

typedef struct CheckOutcome {
    bool is_read;
    CheckReport report;
    Error error;
} CheckOutcome;

typedef struct CheckRun {
    const char **paths;
    bool as_json;
    References *references;
    Findings findings;
    CheckOutcome outcomes[WORKERS_WINDOW];
} CheckRun;

static void run_deinit(CheckRun *run)
{
    findings_deinit(&run->findings);
    references_destroy(run->references);
}

static void check_one(void *context, size_t job, size_t worker)
{
    (void)worker;
    CheckRun *run = context;
    CheckOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    outcome->report = (CheckReport){0};
    outcome->is_read =
        check_file(NULL, run->paths[job], run->references, &outcome->report, &outcome->error);
}

static bool report_one(void *context, size_t job)
{
    CheckRun *run = context;
    CheckOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    if (outcome->is_read)
        findings_add(&run->findings, run->paths[job], &outcome->report);
    else
        findings_add_unreadable(&run->findings, run->paths[job], &outcome->error);
    check_report_deinit(&outcome->report);
    return true;
}

static const CliOption option_table[] = {
    {REFERENCE_OPTION(CheckRun, references)},
    {"json", STORES_FLAG(CheckRun, as_json), .help = "Write the result as one JSON object"},
    {HELP_OPTION},
    {0},
};

static int check_all(const CliCommand *command, const char **arguments)
{
    CLEANUP(run_deinit)
    CheckRun run = {.references = references_create(), .findings.stream = stdout};
    Operands operands;
    int status = options_parse(command, arguments, &run, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (!operands.count)
        return report_bad_call(command->name, "expected an assembly");
    if (run.as_json)
        findings_use_json(&run.findings);
    run.paths = operands.items;
    bool finished = workers_run(&(Jobs){operands.count, &run, check_one, .deliver = report_one});
    return finished ? findings_finish(&run.findings) : EXIT_BAD_INPUT;
}

const CliCommand check_command = {
    .name = "ilk check",
    .summary = "Find invalid IL, and references that do not resolve",
    .usage = "[OPTIONS] ASSEMBLY...",
    .description =
        "Find the IL that the runtime would refuse, and the references that it would not resolve. "
        "The exit status is 1 if there is any. An ASSEMBLY of - is standard input.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = check_all,
};
