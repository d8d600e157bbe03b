#include "cli/output/findings.h"

#include "base/json.h"
#include "cli/output/report.h"

void findings_deinit(Findings *findings)
{
    json_decref(findings->json);
    map_deinit(&findings->warnings);
    check_report_deinit(&findings->totals);
}

void findings_use_json(Findings *findings)
{
    json_decref(findings->json);
    findings->json = json_object();
    json_put_list(findings->json, "findings");
    json_put_list(findings->json, "unreadable");
}

static void print_finding(FILE *stream, const char *assembly, const Finding *finding)
{
    CLEANUP(buffer_deinit) Buffer place = {0};
    if (finding->file)
        buffer_format(&place, "%s:%u:%u: error: ", finding->file, finding->start.line,
                      finding->start.column);
    else
        buffer_format(&place, "%s: error: ", assembly);
    if (finding->method)
        buffer_format(&place, "%s, IL_%04x: ", finding->method_name, finding->offset);
    print_harmlessly(stream, "%s%s", buffer_string(&place), finding->message);
    if (finding->stack.text)
        fprintf(stream, "    stack: %s\n", finding->stack.text);
    if (finding->other_stack.text)
        fprintf(stream, "    other: %s\n", finding->other_stack.text);
}

static void put_stack(json_t *object, const char *name, const SpelledStack *stack)
{
    json_t *slots = stack->text ? json_put_list(object, name) : NULL;
    for (uint32_t i = 0; i < stack->depth; i++)
        json_array_append_new(slots, json_of_text(span_of(stack->slots[i])));
}

static void put_finding(json_t *object, const char *assembly, const Finding *finding)
{
    json_put_string(object, "assembly", assembly);
    json_put_string(object, "kind", finding_kind_name(finding->kind));
    json_put_string(object, "message", finding->message);
    if (finding->method) {
        json_put_string(object, "method", finding->method_name);
        json_put_number(object, "token", token_make(TABLE_METHOD, finding->method));
        json_put_number(object, "offset", finding->offset);
    }
    if (finding->file) {
        json_put_string(object, "file", finding->file);
        json_put_number(object, "line", finding->start.line);
        json_put_number(object, "column", finding->start.column);
    }
    put_stack(object, "stack", &finding->stack);
    put_stack(object, "otherStack", &finding->other_stack);
}

static void warn_once(Findings *findings, const char *assembly, const char *warning)
{
    if (map_insert(&findings->warnings, span_of(warning))->value++)
        return;
    fflush(findings->stream);
    print_harmlessly(stderr, "%s: warning: %s", assembly, warning);
}

void findings_add(Findings *findings, const char *assembly, const CheckReport *report)
{
    if (report->missing_framework)
        warn_once(findings, assembly, report->missing_framework);
    VECTOR_EACH (finding, &report->findings)
        if (findings->json)
            put_finding(json_add_object(json_object_get(findings->json, "findings")), assembly,
                        finding);
        else
            print_finding(findings->stream, assembly, finding);
    findings->count += report->findings.count;
    findings->totals.checked += report->checked;
    VECTOR_EACH (omission, &report->omissions)
        check_report_omit(&findings->totals, omission->reason, omission->methods);
}

void findings_add_unreadable(Findings *findings, const char *assembly, const Error *error)
{
    findings->unreadable++;
    fflush(findings->stream);
    report_bad_input(error);
    if (findings->json) {
        json_t *object = json_add_object(json_object_get(findings->json, "unreadable"));
        json_put_string(object, "assembly", assembly);
        json_put_string(object, "message", error->message);
    }
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const Findings *findings, size_t skipped)
{
    size_t checked = findings->totals.checked;
    fprintf(findings->stream, "%zu method%s checked, %zu skipped, %zu finding%s\n", checked,
            plural(checked), skipped, findings->count, plural(findings->count));
    VECTOR_EACH (omission, &findings->totals.omissions)
        fprintf(findings->stream, "    %zu skipped because %s\n", omission->methods,
                omission->reason);
}

static void print_json(const Findings *findings, size_t skipped)
{
    json_put_number(findings->json, "checked", (int64_t)findings->totals.checked);
    json_put_number(findings->json, "skipped", (int64_t)skipped);
    json_t *reasons = json_put_list(findings->json, "reasons");
    VECTOR_EACH (omission, &findings->totals.omissions) {
        json_t *object = json_add_object(reasons);
        json_put_string(object, "reason", omission->reason);
        json_put_number(object, "methods", (int64_t)omission->methods);
    }
    json_dumpf(findings->json, findings->stream, JSON_INDENT(2));
    fputc('\n', findings->stream);
}

int findings_finish(Findings *findings)
{
    size_t skipped = 0;
    VECTOR_EACH (omission, &findings->totals.omissions)
        skipped += omission->methods;
    (findings->json ? print_json : print_summary)(findings, skipped);
    return findings->count || findings->unreadable ? EXIT_BAD_INPUT : EXIT_DONE;
}
