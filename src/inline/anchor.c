#include "inline/anchor.h"

enum {
    FINISHED_STATE = -2 /* An iterator inside a try-finally has a state below this value. */
};

void anchor_deinit(Anchor *anchor)
{
    vector_deinit(&anchor->entering);
}

static bool leaves_statement(const HostFile *file, uint32_t word)
{
    return host_word_is(file, word, "break goto") ||
           (host_word_is(file, word, "Exit") &&
            !host_word_is(file, word + 1, "Sub Function Property"));
}

/* `return` and `continue` jump to the end of a body, and must bypass a block placed there. */
void anchor_at(Anchor *anchor, const HostMethod *method, uint32_t offset)
{
    anchor->offset = offset;
    VECTOR_EACH (branch, &method->branches)
        if (branch->target == offset && branch->kind != BRANCH_RESUMES &&
            (branch->kind == BRANCH_PLAIN || leaves_statement(method->file, branch->word)))
            VECTOR_PUSH(&anchor->entering, *branch);
}

bool point_declares_resource(const HostMethod *method, const Point *point)
{
    const HostFile *file = method->file;
    while (point && host_word_is(file, host_word_of(method->host, point) - 1, ","))
        point = method_point_before(method, point->offset);
    if (!point)
        return false;
    uint32_t word = host_word_of(method->host, point);
    if (file->language == LANGUAGE_BASIC)
        return host_word_is(file, word, "Using") ||
               (host_word_is(file, word - 1, "Using") && !host_word_is(file, word - 2, "End"));
    word += host_word_is(file, word, "await");
    return host_word_is(file, word, "using use") && !host_word_is(file, word + 1, "(");
}

static bool is_resumed_at(const HostMethod *method, uint32_t offset)
{
    VECTOR_EACH (branch, &method->branches)
        if (branch->kind == BRANCH_RESUMES && branch->target == offset)
            return true;
    return false;
}

/* Moves out of the try blocks that start in the hidden code before the offset. Two kinds stay
 * around the gap: that of a `using` just declared, and that around a whole async method. */
static uint32_t before_try_blocks(Anchor *anchor, const HostMethod *method, uint32_t offset)
{
    const Clauses *clauses = &method->typing.body.clauses;
    const Point *earlier = method_point_before(method, offset);
    CLEANUP(vector_deinit) VECTOR(uint32_t) own = {0};
    for (uint32_t i = 0; i + method->is_async < clauses->count; i++) {
        const Clause *clause = &clauses->items[i];
        if (clause->try_start <= offset && offset < clause->try_end &&
            (!earlier || clause->try_start > earlier->offset))
            VECTOR_PUSH(&own, i);
    }
    if (own.count && point_declares_resource(method, earlier))
        own.count--;
    if (!own.count)
        return offset;
    anchor->first_clause_around = *VECTOR_LAST(&own) + 1;
    offset = clauses->items[*VECTOR_LAST(&own)].try_start;
    const Instruction *before = method_instruction_before(method, offset);
    return before && before->opcode == OP_NOP && is_resumed_at(method, before->offset)
               ? before->offset
               : offset;
}

/* For a `try` around a `yield`, C# emits no try block, and sets the iterator's state instead. */
static uint32_t before_state_of_try(const HostMethod *method, uint32_t offset)
{
    const Point *point = method_point_before(method, offset + 1);
    const TypedInstruction *next = typing_at(&method->typing, offset);
    if (!method->kickoff || !point || !next || next - method->typing.code.items < 3 ||
        !host_word_is(method->file, host_word_of(method->host, point) - 1, "try"))
        return offset;
    bool sets_state =
        next[-3].instruction.opcode == OP_LDARG_0 && next[-2].instruction.opcode == OP_LDC_I4_S &&
        next[-2].instruction.operand < FINISHED_STATE && next[-1].instruction.opcode == OP_STFLD;
    return sets_state && !is_resumed_at(method, next[-3].instruction.offset)
               ? next[-3].instruction.offset
               : offset;
}

/* In C# each body starts with a brace that has code, so a loop that starts later lies after the
 * gap. In the other languages a body starts with its first statement. */
static bool repeats_next_statement(const HostMethod *method, const Branch *branch)
{
    Language language = method->file->language;
    return branch->kind == BRANCH_PLAIN &&
           (language == LANGUAGE_CSHARP ||
            (language == LANGUAGE_BASIC && host_word_is(method->file, branch->word, "Loop")));
}

void anchor_before(Anchor *anchor, const HostMethod *method, uint32_t offset)
{
    const Point *earlier = method_point_before(method, offset);
    const Point *shown = method_point_before(method, offset + 1);
    uint32_t start = before_try_blocks(anchor, method, offset), loop_end = 0;
    if (!anchor->first_clause_around)
        start = before_state_of_try(method, start);
    VECTOR_EACH (branch, &method->branches) {
        if (branch->offset >= offset && branch->target <= start &&
            (!earlier || branch->target > earlier->offset) &&
            repeats_next_statement(method, branch)) {
            start = branch->target;
            loop_end = branch->end;
        }
    }
    const Branch *entry = method_jump_before(method, start);
    if (entry && entry->kind == BRANCH_PLAIN && entry->target >= start && entry->target < loop_end)
        start = entry->offset;
    anchor_at(anchor, method, start);
    uint32_t word = shown ? host_word_of(method->host, shown) : 0;
    bool is_label = !loop_end && host_word_is(method->file, word + 1, ":") &&
                    !host_word_is(method->file, word + 2, ":");
    VECTOR_REMOVE_IF(branch, &anchor->entering,
                     branch->kind == BRANCH_PLAIN
                         ? branch->offset >= start && branch->offset < loop_end
                         : is_label && host_word_is(method->file, branch->word, "goto") &&
                               !host_word_is(method->file, branch->word + 1, "case default"));
}

bool anchor_before_loop(Anchor *anchor, const HostMethod *method, const Point *condition)
{
    VECTOR_EACH (branch, &method->branches) {
        if (branch->target == condition->offset && branch->offset < condition->offset &&
            branch->kind == BRANCH_PLAIN && method_jump_before(method, branch->end)) {
            anchor_at(anchor, method, branch->offset);
            return true;
        }
    }
    return false;
}

bool anchor_at_exit(Anchor *anchor, const HostMethod *method, uint32_t end, Error *error)
{
    const Instruction *last = method_instruction_before(method, end);
    const Branch *jump = method_jump_before(method, end);
    if (!last || (jump ? jump->kind != BRANCH_PLAIN
                       : last->opcode != OP_RET && last->opcode != OP_ENDFINALLY))
        return FAIL(error, NEVER_REACHED);
    anchor_at(anchor, method, last->offset);
    anchor->ends_scopes = true;
    return true;
}

bool anchor_check(const Anchor *anchor, const HostMethod *method, Error *error)
{
    const TypedInstruction *next = typing_at(&method->typing, anchor->offset);
    bool is_fallen_into =
        next && (!anchor->offset ||
                 (next[-1].is_reachable && next[-1].instruction.info->flow <= FLOW_FORK));
    if (!next || !next->is_reachable || !(is_fallen_into || anchor->entering.count))
        return FAIL(error, NEVER_REACHED);
    return !next->before || FAIL(error, WITHIN_STATEMENT);
}
