
#include "cli/commands/commands.h"
#include "cli/folders/names.h"
#include "cli/folders/run.h"
#include "cli/output/findings.h"
#include "os/workers.h"

typedef struct CheckOutcome {
    bool is_read;
    CheckReport report;
    Error error;
} CheckOutcome;

typedef struct CheckRun {
    Paths paths;
    Arena arena;
    bool as_json;
    References *references;
    Findings findings;
    CheckOutcome outcomes[WORKERS_WINDOW];
} CheckRun;

static void run_deinit(CheckRun *run)
{
    findings_deinit(&run->findings);
    references_destroy(run->references);
    vector_deinit(&run->paths);
    arena_deinit(&run->arena);
}

static void check_one(void *context, size_t job, size_t worker)
{
    (void)worker;
    CheckRun *run = context;
    CheckOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    outcome->report = (CheckReport){0};
    outcome->is_read =
        check_file(NULL, run->paths.items[job], run->references, &outcome->report, &outcome->error);
}

static bool report_one(void *context, size_t job)
{
    CheckRun *run = context;
    CheckOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    if (outcome->is_read)
        findings_add(&run->findings, run->paths.items[job], &outcome->report);
    else
        findings_add_unreadable(&run->findings, run->paths.items[job], &outcome->error);
    check_report_deinit(&outcome->report);
    return true;
}

/* A folder with no assembly stays, so that it is reported. */
static void add_operand(CheckRun *run, const char *path)
{
    CLEANUP(folder_plan_deinit) FolderPlan plan = {0};
    if (names_a_folder(path))
        folder_plan_init(&plan, &(FolderRequest){path, "", .name_result = name_of_text});
    VECTOR_EACH (task, &plan.tasks)
        VECTOR_PUSH(&run->paths, arena_string(&run->arena, span_of(task->input)));
    if (!plan.tasks.count)
        VECTOR_PUSH(&run->paths, path);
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
    for (size_t i = 0; i < operands.count; i++)
        add_operand(&run, operands.items[i]);
    bool finished = workers_run(&(Jobs){run.paths.count, &run, check_one, .deliver = report_one});
    return finished ? findings_finish(&run.findings) : EXIT_BAD_INPUT;
}

const CliCommand check_command = {
    .name = "ilk check",
    .summary = "Find invalid IL, and references that do not resolve",
    .usage = "[OPTIONS] ASSEMBLY...",
    .description =
        "Find the IL that the runtime would refuse, and the references that it would not resolve. "
        "The exit status is 1 if there is any. A folder stands for the assemblies in and below it. "
        "An ASSEMBLY of - is standard input.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = check_all,
};
