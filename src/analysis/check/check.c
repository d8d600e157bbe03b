#include "analysis/check/check.h"

#include "analysis/check/checker.h"
#include "format/metadata/flags.h"
#include "format/pdb/document.h"
#include "format/pdb/sequence_points.h"

enum {
    EFFORT_FOR_SUGGESTIONS = 1 << 25,
    EFFORT_FOR_LINES = 1 << 28,
};

const char *finding_kind_name(FindingKind kind)
{
    static const char *const names[] = {
#define FINDING(id, name) [FINDING_##id] = (name),
#include "analysis/check/findings.def"
    };
    return names[kind];
}

void check_report_deinit(CheckReport *report)
{
    vector_deinit(&report->findings);
    vector_deinit(&report->omissions);
    map_deinit(&report->omission_by_reason);
    arena_deinit(&report->arena);
}

void check_report_omit(CheckReport *report, const char *reason, size_t methods)
{
    MapEntry *entry = map_insert(&report->omission_by_reason, span_of(reason));
    if (!entry->value) {
        VECTOR_PUSH(&report->omissions,
                    (Omission){arena_string(&report->arena, span_of(reason)), 0});
        entry->value = report->omissions.count;
    }
    report->omissions.items[entry->value - 1].methods += methods;
}

static void checker_deinit(Checker *checker)
{
    typing_deinit(&checker->typing);
    speller_deinit(&checker->speller);
    map_deinit(&checker->problems);
    references_destroy(checker->references);
    arena_deinit(&checker->arena);
}

static void report_fault(Checker *checker, const FlowFault *fault)
{
    static const FindingKind kinds[] = {
        [FLOW_UNDECODABLE] = FINDING_CODE,   [FLOW_BAD_TOKEN] = FINDING_CODE,
        [FLOW_BAD_VARIABLE] = FINDING_CODE,  [FLOW_BAD_TARGET] = FINDING_BRANCH,
        [FLOW_BAD_CLAUSE] = FINDING_HANDLER, [FLOW_UNDERFLOW] = FINDING_UNDERFLOW,
        [FLOW_BAD_JOIN] = FINDING_JOIN,      [FLOW_FALLS_OFF] = FINDING_FALLS_OFF,
    };
    Finding *finding = checker_report(checker, kinds[fault->kind], fault->offset, fault->message);
    if (finding && fault->kind == FLOW_BAD_JOIN) {
        finding->stack = checker_spell_stack(checker, fault->stack);
        finding->other_stack = checker_spell_stack(checker, fault->other);
    }
}

static void check_method(Checker *checker, uint32_t method, Span body)
{
    const Metadata *metadata = checker->metadata;
    Typing *typing = &checker->typing;
    speller_enter(&checker->speller, metadata_list_owner(metadata, TYPE_DEF_METHODS, method),
                  method);
    if (!typing_run(typing, method, body) && typing->faults.items->kind == FLOW_TOO_COMPLEX) {
        checker->omission = TOO_COMPLEX;
        return;
    }
    VECTOR_EACH (fault, &typing->faults)
        report_fault(checker, fault);
    check_references(checker);
    /* Nothing is marked reachable if the code is malformed, and these passes then cannot run. */
    if (typing->code.count && typing->code.items[0].is_reachable) {
        check_regions(checker);
        check_instructions(checker);
        check_operands(checker);
    }
}

/* Reports a method with no body, unless it is abstract or the runtime supplies its code. */
static void check_bodiless(Checker *checker, uint32_t method)
{
    const Metadata *metadata = checker->metadata;
    Token token = token_make(TABLE_METHOD, method);
    uint32_t type = token_row(metadata_method_owner(metadata, token));
    if (metadata_number(metadata, METHOD_FLAGS, method) & (METHOD_ABSTRACT | METHOD_PINVOKE) ||
        metadata_number(metadata, METHOD_IMPL_FLAGS, method) &
            (IMPL_CODE_TYPE_MASK | IMPL_INTERNAL_CALL) ||
        metadata_number(metadata, TYPE_DEF_FLAGS, type) & TYPE_IMPORT ||
        metadata_find_attribute(metadata, token, "System.Runtime.CompilerServices",
                                "UnsafeAccessorAttribute"))
        return;
    checker->typing.method = method;
    checker->typing.code.count = 0;
    checker_report(checker, FINDING_FALLS_OFF, 0, "the method has no body, and is not abstract");
}

static void check_methods(Checker *checker, const Module *module, Rows methods)
{
    const Metadata *metadata = checker->metadata;
    ROWS_EACH (method, methods) {
        if (!effort_is_left(checker_effort(checker)))
            return;
        if (!metadata_number(metadata, METHOD_RVA, method)) {
            check_bodiless(checker, method);
            continue;
        }
        bool is_il = !(metadata_number(metadata, METHOD_IMPL_FLAGS, method) & IMPL_CODE_TYPE_MASK);
        checker->omission = is_il ? NULL : "the code is not IL";
        if (is_il)
            check_method(checker, method, module_body_bytes(module, method));
        if (checker->omission)
            check_report_omit(checker->report, checker->omission, 1);
        else
            checker->report->checked++;
    }
}

static bool is_x86_only(const PeSettings *image)
{
    uint32_t flags = image->cli_flags & (CLI_IL_ONLY | CLI_32_BIT_REQUIRED | CLI_32_BIT_PREFERRED);
    return !image->is_64_bit && flags != CLI_IL_ONLY && !(flags & CLI_32_BIT_PREFERRED);
}

static void check_chosen(Checker *checker, const Module *module, const Rows *methods)
{
    checker->is_x86_only = is_x86_only(&module->image.settings);
    check_methods(checker, module,
                  methods ? *methods : metadata_all(checker->metadata, TABLE_METHOD));
    if (methods)
        return;
    checker->typing.method = 0;
    speller_enter(&checker->speller, 0, 0);
    check_other_references(checker);
}

static bool has_only_empty_bodies(const Module *module)
{
    bool has_body = false;
    ROWS_EACH (method, metadata_all(&module->metadata, TABLE_METHOD)) {
        Span body = module_body_bytes(module, method);
        if (metadata_number(&module->metadata, METHOD_IMPL_FLAGS, method) & IMPL_CODE_TYPE_MASK)
            continue;
        if (method_body_claimed_size(body))
            return false;
        has_body |= body.size > 0;
    }
    return has_body;
}

/* A reference assembly has stub bodies, and may name private types that were stripped out. Before
 * .NET Framework 4, no attribute marked reference assemblies. */
static bool is_reference_assembly(const Module *module, const Framework *target)
{
    return metadata_is_reference_assembly(&module->metadata) ||
           (framework_is_before_desktop_4(target) && has_only_empty_bodies(module));
}

static void omit_methods(Checker *checker, const char *reason)
{
    ROWS_EACH (method, metadata_all(checker->metadata, TABLE_METHOD))
        if (metadata_number(checker->metadata, METHOD_RVA, method))
            check_report_omit(checker->report, reason, 1);
}

static int compare_findings(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    return first->method != second->method ? COMPARE(first->method, second->method)
                                           : COMPARE(first->offset, second->offset);
}

static bool check(const Module *module, const References *given, const FrameworkClues *clues,
                  const Rows *methods, CheckReport *report, Error *error)
{
    const Metadata *metadata = &module->metadata;
    Junk junk;
    if (!metadata_survey(metadata, &junk, error))
        return FAIL_WITHIN(error, "%s", module->path);
    References *references = references_for_target(given, module, clues);
    references_prefer_runtime(references);
    CLEANUP(checker_deinit)
    Checker checker = {metadata, references, report,
                       .typing.types = {metadata, .references = references},
                       .suggesting.allowed = EFFORT_FOR_SUGGESTIONS};
    speller_init(&checker.speller, metadata);
    if (is_reference_assembly(module, references_target(references)))
        omit_methods(&checker, "a reference assembly never runs");
    else
        check_chosen(&checker, module, methods);
    if (!effort_is_left(checker_effort(&checker)))
        return FAIL(error,
                    "%s: it is too complex to be checked: that would take far more work than any "
                    "compiler's output of its size",
                    module->path);
    VECTOR_SORT(&report->findings, compare_findings);
    return true;
}

bool check_module(const Module *module, const References *given, CheckReport *report, Error *error)
{
    return check_module_in_part(module, given, NULL, report, error);
}

bool check_module_in_part(const Module *module, const References *given, const Rows *methods,
                          CheckReport *report, Error *error)
{
    FrameworkClues clues = framework_clues_of(&module->metadata);
    return check(module, given, &clues, methods, report, error);
}

bool check_module_for_target(const Module *module, const References *given,
                             const FrameworkClues *clues, CheckReport *report, Error *error)
{
    return check(module, given, clues, NULL, report, error);
}

bool check_structure(Typing *typing, uint32_t method, Span body, Error *error)
{
    if (!typing_run(typing, method, body))
        return FAIL(error, "IL_%04x: %s", typing->faults.items[0].offset,
                    typing->faults.items[0].message);
    CLEANUP(check_report_deinit) CheckReport report = {0};
    Checker checker = {typing->types.metadata, typing->types.references, &report,
                       .typing = *typing};
    speller_init(&checker.speller, checker.metadata);
    check_regions(&checker);
    check_instructions(&checker);
    *typing = checker.typing;
    checker.typing = (Typing){0};
    checker.references = NULL;
    checker_deinit(&checker);
    if (!effort_is_left(stack_types_effort(&typing->types)))
        return FAIL(error, TOO_COMPLEX);
    VECTOR_EACH (finding, &report.findings)
        if (finding->kind != FINDING_MEMBER && finding->kind != FINDING_OPERAND)
            return FAIL(error, "IL_%04x: %s", finding->offset, finding->message);
    return true;
}

static const char *file_of(const Module *module, const Pdb *pdb, uint32_t document, Arena *arena)
{
    CLEANUP(buffer_deinit) Buffer path = {0};
    Error ignored;
    return document_name(pdb, document, &path, &ignored)
               ? document_file(arena, module, arena_string(arena, buffer_span(&path)))
               : NULL;
}

/* Adds source lines to the findings, which are sorted by method. Stops when the budget is spent. */
static void find_lines(const Module *module, const Pdb *pdb, CheckReport *report)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    Effort effort = {.allowed = EFFORT_FOR_LINES};
    uint32_t method = 0;
    Error ignored;
    VECTOR_EACH (finding, &report->findings) {
        if (finding->method != method &&
            !sequence_points_read(&points, &pdb->metadata, finding->method, &ignored))
            points.count = 0;
        method = finding->method;
        const SequencePoint *point = sequence_points_nearest(&points, finding->offset);
        finding->file = point ? file_of(module, pdb, point->document, &report->arena) : NULL;
        if (finding->file) {
            finding->start = (TextPosition){point->line, point->column};
            finding->end = (TextPosition){point->end_line, point->end_column};
        }
        size_t kept = finding->file ? strlen(finding->file) : 0;
        if (!effort_spend(&effort, points.count + EFFORT_OF_KEEPING * kept))
            return;
    }
}

bool check_file(const MemoryFiles *memory, const char *path, const References *given,
                CheckReport *report, Error *error)
{
    CLEANUP(module_deinit) Module module = {0};
    CLEANUP(pdb_deinit) Pdb pdb = {0};
    if (!module_init_in(&module, memory, path, error) ||
        !check_module(&module, given, report, error))
        return false;
    /* If the PDB is damaged or mismatched, the findings just have no source lines. */
    Error ignored;
    if (report->findings.count && pdb_init(&pdb, &module, &ignored))
        find_lines(&module, &pdb, report);
    return true;
}
