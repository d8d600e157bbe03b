/* Checks the woven assembly, and traces each fault to a line of the user's IL. */
#include "inline/weaver.h"

typedef struct Verifier {
    Weaver *weaver;
    Module module;
    Pdb pdb;
    References *references;
    CheckReport before, optimised, after;
} Verifier;

static void verifier_deinit(Verifier *verifier)
{
    check_report_deinit(&verifier->before);
    check_report_deinit(&verifier->optimised);
    check_report_deinit(&verifier->after);
    references_release(&verifier->references);
    pdb_deinit(&verifier->pdb);
    module_deinit(&verifier->module);
}

/* The file of a point that is in a block or in a linked file; or null. */
static const char *woven_path(Verifier *verifier, const SequencePoint *point)
{
    Weaver *weaver = verifier->weaver;
    CLEANUP(buffer_deinit) Buffer name = {0};
    Error ignored;
    if (sequence_point_is_hidden(point) ||
        !document_name(&verifier->pdb, point->document, &name, &ignored))
        return NULL;
    VECTOR_EACH (host, &weaver->hosts) {
        const HostFile *file = &(*host)->file;
        if (span_is(buffer_span(&name), (*host)->document_name))
            return host_block_at(file, host_position(file, point->line, point->column)) ? file->path
                                                                                        : NULL;
    }
    return language_of_path(buffer_span(&name))
               ? NULL
               : path_map_apply(&weaver->request->to_disk, &weaver->arena, buffer_span(&name));
}

/* The last instruction of the first block that leaves something on the stack. */
static const SequencePoint *find_leftover(Verifier *verifier, const SequencePoints *points,
                                          uint32_t method)
{
    CLEANUP(typing_deinit)
    Typing typing = {
        .types = {.metadata = &verifier->module.metadata, .references = verifier->references}};
    typing_run(&typing, method, module_body_bytes(&verifier->module, method));
    for (size_t i = 1; i < points->count; i++) {
        const TypedInstruction *next = typing_at(&typing, points->items[i].offset);
        if (next && next->before && next[-1].instruction.info->flow <= FLOW_FORK &&
            woven_path(verifier, &points->items[i - 1]) && !woven_path(verifier, &points->items[i]))
            return &points->items[i - 1];
    }
    return NULL;
}

/* A fault found in compiler-generated code is blamed on a block that ran before it. */
static const SequencePoint *find_culprit(Verifier *verifier, const SequencePoints *points,
                                         const Finding *finding)
{
    const SequencePoint *shown = NULL, *nearest = NULL;
    VECTOR_EACH (point, points) {
        if (point->offset <= finding->offset)
            shown = point;
        if ((point == shown || !nearest) && woven_path(verifier, point))
            nearest = point;
    }
    const SequencePoint *leftover =
        nearest == shown ? NULL : find_leftover(verifier, points, finding->method);
    return leftover ? leftover : nearest;
}

static void report_finding(Verifier *verifier, const Finding *finding)
{
    Weaver *weaver = verifier->weaver;
    CLEANUP(vector_deinit) SequencePoints points = {0};
    CLEANUP(buffer_deinit) Buffer message = {0};
    Error ignored;
    const SequencePoint *point =
        finding->method &&
                sequence_points_read(&points, &verifier->pdb.metadata, finding->method, &ignored)
            ? find_culprit(verifier, &points, finding)
            : NULL;
    if (!point && finding->method)
        buffer_format(&message, "%s: ", finding->method_name);
    if (point && point->offset != finding->offset)
        buffer_text(&message, "after this block, ");
    buffer_text(&message, finding->message);
    if (finding->stack.text)
        buffer_format(&message, " (stack: %s)", finding->stack.text);
    if (finding->other_stack.text)
        buffer_format(&message, " (other: %s)", finding->other_stack.text);
    weaver_fail(weaver, point ? woven_path(verifier, point) : weaver->request->input,
                point ? point->line : 0, point ? point->column : 0, CODE_OF_CHECK,
                buffer_string(&message));
}

/* Weaving moves rows and offsets, so findings are compared by method name and message. */
static Span key_of(Arena *arena, const Finding *finding)
{
    return span_of(arena_format(arena, "%s %s", finding->method ? finding->method_name : "",
                                finding->message));
}

static void report_new_findings(Verifier *verifier)
{
    Arena *arena = &verifier->weaver->arena;
    CLEANUP(map_deinit) Map earlier = {0};
    VECTOR_EACH (finding, &verifier->before.findings)
        map_insert(&earlier, key_of(arena, finding))->value++;
    VECTOR_EACH (finding, &verifier->optimised.findings)
        map_insert(&earlier, key_of(arena, finding))->value++;
    VECTOR_EACH (finding, &verifier->after.findings) {
        MapEntry *entry = map_insert(&earlier, key_of(arena, finding));
        if (entry->value)
            entry->value--;
        else
            report_finding(verifier, finding);
    }
}

bool verify_product(Weaver *weaver, const Product *product, Error *error)
{
    const References *given = weaver->request->references;
    CLEANUP(verifier_deinit) Verifier verifier = {weaver, .module.path = weaver->request->input};
    Module *module = &verifier.module;
    if (!module_read(module, buffer_span(&product->image), error) ||
        !check_module(module, given, &verifier.after, error))
        return false;
    const char *missing = verifier.after.missing_framework;
    if (missing && !strstr(buffer_string(&weaver->warnings), missing))
        weaver_warn(weaver, missing);
    if (!verifier.after.findings.count)
        return true;
    if (!check_module(&weaver->compiled.module, given, &verifier.before, error) ||
        (weaver->weave.graft &&
         !check_module(&weaver->optimised.module, given, &verifier.optimised, error)) ||
        !(product->pdb.size
              ? pdb_init_from_bytes(&verifier.pdb, module, buffer_span(&product->pdb), error)
              : pdb_init(&verifier.pdb, module, error)))
        return false;
    verifier.references = references_for(given, module);
    report_new_findings(&verifier);
    return !weaver->errors;
}
