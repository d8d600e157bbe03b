/* The report on an image, for people. */
#include "text/dis/precompiled/display.h"

typedef struct ReportPrinter {
    Buffer *text;
    const json_t *report;
} ReportPrinter;

static const char *text_at(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static unsigned number_at(const json_t *object, const char *name)
{
    return (unsigned)json_integer_value(json_object_get(object, name));
}

typedef void Writer(const ReportPrinter *page, const json_t *item);

static void write_each(const ReportPrinter *page, const json_t *object, const char *name,
                       Writer *write)
{
    const json_t *list = json_object_get(object, name);
    for (size_t i = 0; i < json_array_size(list); i++)
        write(page, json_array_get(list, i));
}

static void write_label(const ReportPrinter *page, const char *label, const char *text)
{
    buffer_format(page->text, "  %-11s %s", label, text);
}

static void write_warning(const ReportPrinter *page, const json_t *warning)
{
    write_label(page, "Warning:", json_string_value(warning));
    buffer_char(page->text, '\n');
}

/* Writes a field whose value is a string or a list of strings. */
static void write_field(const ReportPrinter *page, const char *label, const char *name)
{
    const json_t *value = json_object_get(page->report, name);
    if (!value)
        return;
    write_label(page, label, json_is_string(value) ? json_string_value(value) : "");
    for (size_t i = 0; i < json_array_size(value); i++)
        buffer_format(page->text, "%s%s", i ? ", " : "",
                      json_string_value(json_array_get(value, i)));
    buffer_char(page->text, '\n');
}

static void write_header(const ReportPrinter *page)
{
    const json_t *report = page->report;
    const char *kind = text_at(report, "kind");
    buffer_format(page->text, "%s: %s\n", text_at(report, "file"),
                  strcmp(kind, "composite") == 0   ? "a composite ReadyToRun image"
                  : strcmp(kind, "component") == 0 ? "a component of a composite ReadyToRun image"
                                                   : "a ReadyToRun image");
    write_label(page, "Version:", text_at(report, "version"));
    if (number_at(report, "runtime"))
        buffer_format(page->text, ", for .NET %u", number_at(report, "runtime"));
    buffer_char(page->text, '\n');
    write_field(page, "Target:", "target");
    write_field(page, "Compiler:", "compiler");
    write_field(page, "Code:", "code");
    write_field(page, "Flags:", "flags");
    write_field(page, "Composite:", "composite");
    write_field(page, "Components:", "components");
    write_each(page, report, "warnings", write_warning);
}

/* A name that is only a token has its assembly in it already. */
static void write_name(const ReportPrinter *page, const json_t *method)
{
    const char *own = text_at(page->report, "assembly"), *assembly = text_at(method, "assembly");
    const char *name = text_at(method, "name");
    if ((!own || strcmp(own, assembly) != 0) && *name != '[')
        buffer_format(page->text, "[%s]", assembly);
    buffer_text(page->text, name);
}

static unsigned whole_size(const json_t *method)
{
    return number_at(method, "size") + number_at(json_object_get(method, "cold"), "size");
}

static void write_code(const ReportPrinter *page, const json_t *method)
{
    buffer_format(page->text, "  0x%08x  ", number_at(method, "rva"));
    if (whole_size(method))
        buffer_format(page->text, "%6u  ", whole_size(method));
    write_name(page, method);
    buffer_char(page->text, '\n');
}

static void write_left(const ReportPrinter *page, const json_t *method)
{
    buffer_text(page->text, "  ");
    write_name(page, method);
    if (text_at(method, "reason"))
        buffer_format(page->text, ": %s", text_at(method, "reason"));
    buffer_char(page->text, '\n');
}

static void write_inliner(const ReportPrinter *page, const json_t *method)
{
    buffer_text(page->text, "    into ");
    write_name(page, method);
    buffer_char(page->text, '\n');
}

static void write_inlined(const ReportPrinter *page, const json_t *method)
{
    write_left(page, method);
    write_each(page, method, "into", write_inliner);
}

static void write_list(const ReportPrinter *page, const char *heading, const char *name,
                       Writer *write, bool even_if_empty)
{
    const json_t *list = json_object_get(page->report, name);
    if (list && (even_if_empty || json_array_size(list)))
        buffer_format(page->text, "\n%s: %zu\n", heading, json_array_size(list));
    write_each(page, page->report, name, write);
}

static void write_machine_line(const ReportPrinter *page, const json_t *line)
{
    unsigned offset = number_at(line, "offset");
    if (!offset && json_object_get(line, "cold"))
        buffer_text(page->text, "  (cold part)\n");
    int padding = (offset < 10) + (offset < 100) + (offset < 1000);
    buffer_format(page->text, "      0x%x <+%u>: %*s%s\n", number_at(line, "rva"), offset, padding,
                  "", text_at(line, "text"));
}

static void write_il_line(const ReportPrinter *page, const json_t *line)
{
    buffer_format(page->text, "  %s\n", text_at(line, "text"));
}

static void write_run(const ReportPrinter *page, const json_t *run)
{
    const json_t *il = json_object_get(run, "il");
    if (!json_array_size(il) && !json_array_size(json_object_get(run, "machine")))
        return;
    if (strcmp(text_at(run, "origin"), "IL") != 0)
        buffer_format(page->text, "  (%s)\n", text_at(run, "origin"));
    else if (!json_array_size(il))
        buffer_format(page->text, "  IL_%04x\n", number_at(run, "ilOffset"));
    write_each(page, run, "il", write_il_line);
    write_each(page, run, "machine", write_machine_line);
}

static void write_listing(const ReportPrinter *page, const json_t *method)
{
    buffer_char(page->text, '\n');
    write_name(page, method);
    buffer_format(page->text, ": %u byte%s\n", whole_size(method),
                  whole_size(method) == 1 ? "" : "s");
    write_each(page, method, "runs", write_run);
}

void display_as_text(Buffer *text, const json_t *report, const DisplayOptions *options)
{
    const ReportPrinter page = {text, report};
    if (!json_object_get(report, "version")) {
        buffer_format(text, "%s: IL only, with no precompiled (ReadyToRun) code\n",
                      text_at(report, "file"));
        return;
    }
    write_header(&page);
    if (options->method) {
        write_each(&page, report, "methods", write_listing);
        write_each(&page, report, "instantiations", write_listing);
    } else {
        write_list(&page, "Precompiled methods", "methods", write_code, true);
        write_list(&page, "Generic instantiations", "instantiations", write_code, true);
    }
    write_list(&page, "Left to the JIT", "leftToJit", write_left, !options->method);
    write_list(&page, "Inlined", "inlined", write_inlined, !options->method);
}
