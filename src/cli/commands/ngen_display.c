/* `ilk ngen display`. */
#include "cli/commands/commands.h"
#include "text/dis/precompiled/display.h"

typedef struct DisplayRequest {
    const char *path, *bundled;
    bool as_json;
    References *references;
    DisplayOptions options;
} DisplayRequest;

static int add_json(const char *bytes, size_t size, void *text)
{
    buffer_add(text, span_make(bytes, size));
    return 0;
}

static bool write_report(const DisplayRequest *request, const InputFile *input,
                         const json_t *report, Error *error)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (request->as_json) {
        json_dump_callback(report, add_json, &text, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        buffer_char(&text, '\n');
    } else if (input->is_whole_app) {
        input_file_list_bundled(input, &text);
    } else {
        display_as_text(&text, report, &request->options);
    }
    return file_write(NULL, buffer_span(&text), error);
}

static bool display(const DisplayRequest *request, Error *error)
{
    CLEANUP(input_file_deinit) InputFile input = {0};
    if (!input_file_init(&input, NULL, request->path, request->bundled, error))
        return false;
    json_auto_t *report = json_object();
    bool is_whole = display_describe(report, &input, &request->options, error) ||
                    FAIL_WITHIN(error, "%s", input.path);
    return (!json_object_size(report) || write_report(request, &input, report, error)) && is_whole;
}

static const CliOption option_table[] = {
    {"method", .value = "NAME", STORES_TEXT(DisplayRequest, options.method),
     .help = "Show the machine code of these methods beside their IL. NAME is any tail of a name: "
             "Add, Program.Add or 'Add(int32, int32)'"},
    {BUNDLED_OPTION(DisplayRequest, bundled)},
    {REFERENCE_OPTION(DisplayRequest, references)},
    {"json", STORES_FLAG(DisplayRequest, as_json), .help = "Write JSON"},
    {HELP_OPTION},
    {0},
};

static int run(const CliCommand *command, const char **arguments)
{
    CLEANUP(references_release) References *references = references_create();
    DisplayRequest request = {.references = references, .options.references = references};
    Operands operands;
    int status = options_parse(command, arguments, &request, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (operands.count != 1)
        return report_bad_call(command->name, "expected one image, but got %zu", operands.count);
    request.path = operands.items[0];
    Error error;
    return display(&request, &error) ? EXIT_DONE : report_bad_input(&error);
}

const CliCommand ngen_display_command = {
    .name = "ilk ngen display",
    .summary = "Show what a precompiled image holds",
    .usage = "[OPTIONS] IMAGE",
    .description = "Show what a precompiled assembly or a composite image holds: its target, the "
                   "methods that have code, those left to the JIT, and what was inlined where. Of "
                   "a single-file app, list the files.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run,
};
