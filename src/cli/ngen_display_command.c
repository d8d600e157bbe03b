/* `ilk ngen display`. */
#include <getopt.h>
#include <stdio.h>

#include "cli/commands.h"
#include "text/dis/precompiled/display.h"

static const char help[] =
    "Usage: ilk ngen display [OPTIONS] IMAGE\n"
    "Show what a precompiled assembly or a composite image holds: its target, the methods that\n"
    "have code, those left to the JIT, and what was inlined where. Of a single-file app, list\n"
    "the files.\n\n"
    "Options:\n"
    "  --method NAME      Show the machine code of these methods beside their IL. NAME is any\n"
    "                     tail of a name: Add, Program.Add or 'Add(int32, int32)'\n" BUNDLED_HELP
        REFERENCE_HELP "  --json             Write JSON\n"
    "  -h, --help         Show this help\n";

enum {
    OPTION_METHOD = 256,
    OPTION_BUNDLED,
    OPTION_JSON,
};

typedef struct Request {
    const char *path, *bundled;
    bool as_json;
    DisplayOptions options;
} Request;

static int add_json(const char *bytes, size_t size, void *text)
{
    buffer_add(text, span_make(bytes, size));
    return 0;
}

static bool write_report(const Request *request, const InputFile *input, const json_t *report,
                         Error *error)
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

static bool display(const Request *request, Error *error)
{
    CLEANUP(input_file_deinit) InputFile input = {0};
    if (!input_file_init(&input, request->path, request->bundled, error))
        return false;
    json_auto_t *report = json_object();
    bool is_whole = display_describe(report, &input, &request->options, error) ||
                    FAIL_WITHIN(error, "%s", input.path);
    return (!json_object_size(report) || write_report(request, &input, report, error)) && is_whole;
}

int ngen_display_command(int argc, char **argv)
{
    static const struct option known[] = {
        {"method", required_argument, NULL, OPTION_METHOD},
        {"bundled", required_argument, NULL, OPTION_BUNDLED},
        {"reference", required_argument, NULL, 'r'},
        {"json", no_argument, NULL, OPTION_JSON},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    CLEANUP(references_release) References *references = references_create();
    Request request = {.options.references = references};
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":r:h", known, NULL)) != -1;) {
        switch (option) {
        case OPTION_METHOD:
            request.options.method = optarg;
            break;
        case OPTION_BUNDLED:
            request.bundled = optarg;
            break;
        case 'r':
            if (!references_add(references, optarg, &error))
                return report_bad_input(&error);
            break;
        case OPTION_JSON:
            request.as_json = true;
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_DONE;
        default:
            return report_bad_option("ngen display", option, argv);
        }
    }
    if (argc - optind != 1)
        return report_bad_call("ngen display", "expected one image, but got %d", argc - optind);
    request.path = argv[optind];
    return display(&request, &error) ? EXIT_DONE : report_bad_input(&error);
}
