#include "base/unicode.h"
#include "cli/commands/commands.h"
#include "cli/folders/names.h"
#include "cli/folders/run.h"
#include "cli/options/patterns.h"
#include "cli/output/hits.h"
#include "os/workers.h"
#include "text/dis/input_file.h"

typedef struct SearchedFile {
    const char *path;
    const char *bundled; /* Its name in a single-file app; or null. */
} SearchedFile;

typedef struct FindOutcome {
    bool is_read;
    Error error;
    SearchResult result;
    Buffer lines;
    json_t *json;
} FindOutcome;

typedef struct FindRun {
    SearchQuery query;
    unsigned query_count;
    bool only_reads, only_writes, as_json;
    References *references;
    VECTOR(SearchedFile) files;
    FindOutcome outcomes[WORKERS_WINDOW];
    json_t *json;
    size_t hit_count;
    bool has_trouble;
    Arena arena;
} FindRun;

static void run_deinit(FindRun *run)
{
    references_destroy(run->references);
    vector_deinit(&run->files);
    json_decref(run->json);
    arena_deinit(&run->arena);
}

static int take_query(const OptionUse *use)
{
    static const char *const names[QUERY_KIND_COUNT] = {
        [QUERY_NAME] = "",         [QUERY_CALLERS] = "callers", [QUERY_USES] = "uses",
        [QUERY_STRING] = "string", [QUERY_DERIVED] = "derived", [QUERY_OVERRIDES] = "overrides"};
    FindRun *run = use->settings;
    run->query_count++;
    for (QueryKind kind = 0; kind < QUERY_KIND_COUNT; kind++)
        if (strcmp(names[kind], use->option->name) == 0)
            run->query.kind = kind;
    if (run->query.kind != QUERY_STRING)
        return option_take_pattern(use, &run->query.pattern, &run->arena);
    run->query.text = span_of(use->value);
    return run->query.text.size && utf8_valid(run->query.text)
               ? KEEP_PARSING
               : report_bad_call(use->command->name, "--string needs some text, in UTF-8");
}

static const CliOption option_table[] = {
    {"callers", .value = "METHOD", CALLS(take_query),
     .help = "Find the calls of a method, and the delegates that are made of it"},
    {"uses", .value = "NAME", CALLS(take_query),
     .help = "Find the uses of a type, an attribute, a field, a property or an event"},
    {"reads", STORES_FLAG(FindRun, only_reads), .help = "With --uses, show only what may read"},
    {"writes", STORES_FLAG(FindRun, only_writes), .help = "With --uses, show only what may write"},
    {"string", .value = "TEXT", CALLS(take_query),
     .help = "Find the strings that contain TEXT, in code, constants, attributes and resources"},
    {"derived", .value = "TYPE", CALLS(take_query),
     .help = "Find the types that extend or implement TYPE, directly or not"},
    {"overrides", .value = "METHOD", CALLS(take_query),
     .help = "Find the methods that override or implement METHOD, directly or not"},
    {REFERENCE_OPTION(FindRun, references)},
    {"json", STORES_FLAG(FindRun, as_json), .help = "Write the hits as one JSON object"},
    {HELP_OPTION},
    {0},
};

/* The files. */

static void add_file(FindRun *run, const char *path)
{
    CLEANUP(vector_deinit) Paths bundled = {0};
    list_bundled_assemblies(path, &run->arena, &bundled);
    VECTOR_EACH (name, &bundled)
        VECTOR_PUSH(&run->files, (SearchedFile){path, *name});
    if (!bundled.count)
        VECTOR_PUSH(&run->files, (SearchedFile){path, NULL});
}

/* A folder with no assembly stays, so that it is reported. */
static void add_operand(FindRun *run, const char *path)
{
    CLEANUP(folder_plan_deinit) FolderPlan plan = {0};
    if (names_a_folder(path))
        folder_plan_init(&plan, &(FolderRequest){path, "", .name_result = name_if_it_holds_il});
    VECTOR_EACH (task, &plan.tasks)
        add_file(run, arena_string(&run->arena, span_of(task->input)));
    if (!plan.tasks.count)
        add_file(run, path);
}

/* Searching. */

/* Whoever has a field's address may do either. */
static bool is_wanted(const FindRun *run, const Hit *hit)
{
    return (!run->only_reads && !run->only_writes) || hit->kind == HIT_ADDRESS ||
           (run->only_reads && hit->kind == HIT_READ) ||
           (run->only_writes && hit->kind == HIT_WRITE);
}

static void search_file(void *context, size_t job, size_t worker)
{
    (void)worker;
    FindRun *run = context;
    const SearchedFile *file = &run->files.items[job];
    FindOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    *outcome = (FindOutcome){.json = run->as_json ? json_array() : NULL};
    CLEANUP(input_file_deinit) InputFile input = {0};
    CLEANUP(module_deinit) Module module = {0};
    if (!input_file_init(&input, NULL, file->path, file->bundled, &outcome->error))
        return;
    const char *name = file->bundled
                           ? arena_format(&input.arena, "%s(%s)", file->path, file->bundled)
                           : file->path;
    module.path = input.path;
    outcome->is_read = module_read(&module, input.bytes, &outcome->error) ||
                       FAIL_WITHIN(&outcome->error, "%s", name);
    if (!outcome->is_read)
        return;
    search_module(&module, &run->query, run->references, &outcome->result);
    VECTOR_REMOVE_IF(hit, &outcome->result.hits, !is_wanted(run, hit));
    hits_write(&outcome->result, &module, name, &outcome->lines, outcome->json);
}

static void report_gaps(FindRun *run, const char *path, const SearchResult *result)
{
    if (result->missing.size)
        notice(&standard_error_notices,
               "%s: %.*s was not found, so there may be more hits; -r says where it is", path,
               SPAN_ARGS(result->missing));
    if (result->unreadable)
        notice(&standard_error_notices, "%s: the code of %zu methods could not be read", path,
               result->unreadable);
    if (result->is_cut_short)
        print_harmlessly(stderr, ERROR_PREFIX "%s: it is too complex to be searched", path);
    run->has_trouble |= result->is_cut_short;
}

static bool report_file(void *context, size_t job)
{
    FindRun *run = context;
    const SearchedFile *file = &run->files.items[job];
    FindOutcome *outcome = &run->outcomes[job % WORKERS_WINDOW];
    if (!outcome->is_read)
        run->has_trouble = report_bad_input(&outcome->error);
    if (outcome->lines.size)
        fwrite(outcome->lines.data, 1, outcome->lines.size, stdout);
    json_array_extend(json_object_get(run->json, "hits"), outcome->json);
    report_gaps(run, file->path, &outcome->result);
    run->hit_count += outcome->result.hits.count;
    search_result_deinit(&outcome->result);
    buffer_deinit(&outcome->lines);
    json_decref(outcome->json);
    return true;
}

/* Without an option that says what to find, the first operand does. */
static int take_operands(const CliCommand *command, FindRun *run, Operands operands)
{
    Error error;
    size_t first = !run->query_count;
    if (run->query_count > 1)
        return report_bad_call(command->name, "expected only one thing to find");
    if (operands.count <= first)
        return report_bad_call(command->name, "expected what to find, and an assembly or a folder");
    if (first &&
        !pattern_parse(&run->query.pattern, span_of(operands.items[0]), &run->arena, &error))
        return report_bad_call(command->name, "%s", error.message);
    if ((run->only_reads || run->only_writes) && run->query.kind != QUERY_USES)
        return report_bad_call(command->name, "--reads and --writes need --uses");
    for (size_t i = first; i < operands.count; i++)
        add_operand(run, operands.items[i]);
    if (run->query.pattern.token && run->files.count > 1)
        return report_bad_call(command->name, "a token means something in only one assembly");
    return KEEP_PARSING;
}

static int run_find(const CliCommand *command, const char **arguments)
{
    CLEANUP(run_deinit) FindRun run = {.references = references_create(), .json = json_object()};
    Operands operands;
    int status = options_parse(command, arguments, &run, &operands);
    if (status != KEEP_PARSING || (status = take_operands(command, &run, operands)) != KEEP_PARSING)
        return status;
    json_put_list(run.json, "hits");
    if (!workers_run(&(Jobs){run.files.count, &run, search_file, .deliver = report_file}))
        return EXIT_TROUBLE;
    if (run.as_json) {
        json_dumpf(run.json, stdout, JSON_INDENT(2));
        fputc('\n', stdout);
    }
    return run.has_trouble ? EXIT_TROUBLE : run.hit_count ? EXIT_DONE : EXIT_NOT_FOUND;
}

const CliCommand find_command = {
    .name = "ilk find",
    .summary = "Find names, callers, uses and strings in assemblies",
    .usage = "[OPTIONS] [NAME] ASSEMBLY...",
    .description =
        "Find the types and members with a NAME, or else what one of the options asks for. A name "
        "is any tail of a full name, and may have wildcards and parameter types, as in "
        "'Json*.Parse(string)'. A folder or a single-file app stands for the assemblies in it. The "
        "exit status is 0 if anything was found, 1 if not, and 2 if a file could not be searched.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run_find,
};
