#include "inline/method.h"

const Point *method_point_before(const HostMethod *method, uint32_t offset)
{
    const Point *found = NULL;
    VECTOR_EACH (point, &method->points)
        if (point->offset < offset && !point->is_hidden)
            found = point;
    return found;
}

const Instruction *method_instruction_before(const HostMethod *method, uint32_t offset)
{
    const Typing *typing = &method->typing;
    if (offset && offset == typing->body.code.size)
        return &VECTOR_LAST(&typing->code)->instruction;
    const TypedInstruction *next = offset ? typing_at(typing, offset) : NULL;
    return next ? &next[-1].instruction : NULL;
}

static bool always_jumps(const Instruction *instruction)
{
    return instruction &&
           (instruction->info->flow == FLOW_JUMP || instruction->info->flow == FLOW_LEAVE);
}

const Branch *method_jump_before(const HostMethod *method, uint32_t offset)
{
    if (always_jumps(method_instruction_before(method, offset)))
        VECTOR_EACH (branch, &method->branches)
            if (branch->end == offset)
                return branch;
    return NULL;
}

bool method_statement_spans(const HostMethod *method, uint32_t word)
{
    uint32_t position = host_word(method->file, word)->start;
    VECTOR_EACH (point, &method->points)
        if (point->start < position && position < point->end)
            return true;
    return false;
}

/* The arms of a switch expression have points within their statement's. */
static const Point *statement_around(const HostMethod *method, const Point *inner)
{
    for (const Point *point = inner; point-- > method->points.items;)
        if (point->start < inner->start && point->end >= inner->end)
            inner = point;
    return inner;
}

/* Whether a jump resumes a state machine. MoveNext tests its state on entry, and again in each try
 * block that it can resume into. The tests lead to a row of jumps: the first continues normally,
 * perhaps through another jump, and the rest resume. */
static bool resumes(const HostMethod *method, const Instruction *instruction)
{
    if (!method->kickoff || instruction->info->flow != FLOW_JUMP ||
        !always_jumps(method_instruction_before(method, instruction->offset)))
        return false;
    VECTOR_EACH (branch, &method->branches)
        if (branch->target == instruction->offset && branch->kind == BRANCH_PLAIN &&
            method_jump_before(method, branch->end))
            return false;
    const Point *covering = NULL;
    VECTOR_EACH (point, &method->points)
        if (point->offset <= instruction->offset)
            covering = point;
    bool is_at_start = !covering || !covering->offset;
    VECTOR_EACH (clause, &method->typing.body.clauses)
        is_at_start = is_at_start || clause->try_start == covering->offset;
    return is_at_start && (!covering || covering->is_hidden);
}

static bool says_to_jump(const HostFile *file, uint32_t word)
{
    return host_word_is(file, word, "return break continue goto Exit") ||
           (host_word_is(file, word, "yield") && host_word_is(file, word + 1, "break"));
}

/* Whether `offset` belongs to a statement. An outer statement's hidden code can follow it, but is
 * then the target of a branch from before it. */
static bool is_part_of(const HostMethod *method, const Point *statement, uint32_t offset)
{
    VECTOR_EACH (branch, &method->branches)
        if (branch->kind != BRANCH_RESUMES && branch->offset < statement->offset &&
            branch->target > statement->offset && branch->target <= offset)
            return false;
    return true;
}

static void add_branches(HostMethod *method, const Instruction *instruction)
{
    const Point *point = method_point_before(method, instruction->end);
    point = point && point->end ? statement_around(method, point) : NULL;
    Branch branch = {instruction->offset, instruction->end,
                     .word = point ? host_word_of(method->host, point) : 0};
    if (resumes(method, instruction))
        branch.kind = BRANCH_RESUMES;
    else if (point && method->file->language != LANGUAGE_FSHARP &&
             says_to_jump(method->file, branch.word) && is_part_of(method, point, branch.offset))
        branch.kind = BRANCH_JUMPS;
    for (uint32_t i = 0; i < instruction_target_count(instruction); i++) {
        branch.target = (uint32_t)instruction_target(instruction, i);
        VECTOR_PUSH(&method->branches, branch);
    }
}

bool host_method_init(HostMethod *method, const Host *host, uint32_t row, Error *error)
{
    const Compiled *compiled = host->compiled;
    const Pdb *pdb = &compiled->pdb;
    *method = (HostMethod){
        host,
        &host->file,
        row,
        pdb_kickoff_method(pdb, row),
        pdb_record(pdb, token_make(TABLE_METHOD, row), GUID_ASYNC_STEPPING).size,
        .typing.types = {.metadata = &compiled->module.metadata,
                         .references = compiled->references},
    };
    CLEANUP(vector_deinit) SequencePoints points = {0};
    if (!sequence_points_read(&points, &pdb->metadata, row, error))
        return false;
    if (!typing_run(&method->typing, row, module_body_bytes(&compiled->module, row)))
        return FAIL(error, "the method's own IL is not valid; `ilk check` says why");
    VECTOR_EACH (point, &points)
        VECTOR_PUSH(&method->points, host_convert_point(host, row, point));
    VECTOR_EACH (typed, &method->typing.code)
        if (typed->is_reachable && instruction_target_count(&typed->instruction))
            add_branches(method, &typed->instruction);
    return true;
}

void host_method_deinit(HostMethod *method)
{
    typing_deinit(&method->typing);
    vector_deinit(&method->points);
    vector_deinit(&method->branches);
}
