/* The JIT makes a tail call only if `ret` directly follows the call. An unoptimised build puts a
 * `nop`, a jump and a local between the two, so a `ret` is spliced in right after the call. */
#include "inline/weaver.h"

/* One method, while its calls are looked at. */
typedef struct Caller {
    Weave *weave;
    size_t block_splices; /* The number of the weave's first splices that come from blocks. */
    Typing typing;
    SequencePoints points;
} Caller;

static void caller_deinit(Caller *caller)
{
    typing_deinit(&caller->typing);
    vector_deinit(&caller->points);
}

static bool enters(const Splice *splice, const Instruction *jump)
{
    VECTOR_EACH (end, &splice->entering)
        if (*end == jump->end)
            return true;
    return false;
}

/* Whether a block runs between an instruction and the one at `offset`, which comes next. */
static bool meets_block(const Caller *caller, const Instruction *from, int64_t offset)
{
    for (size_t i = 0; i < caller->block_splices; i++) {
        const Splice *splice = &caller->weave->splices.items[i];
        if (splice->method == caller->typing.method && splice->offset == offset &&
            (from->info->flow != FLOW_JUMP || enters(splice, from)))
            return true;
    }
    return false;
}

/* The slot that an instruction stores to, or else that it loads; or -1. */
static int64_t local_of(const Instruction *instruction, bool is_store)
{
    Opcode opcode = instruction->opcode, first = is_store ? OP_STLOC_0 : OP_LDLOC_0;
    if (opcode >= first && opcode <= (is_store ? OP_STLOC_3 : OP_LDLOC_3))
        return opcode - first;
    bool has_operand = is_store ? opcode == OP_STLOC_S || opcode == OP_STLOC
                                : opcode == OP_LDLOC_S || opcode == OP_LDLOC;
    return has_operand ? instruction->operand : -1;
}

/* The statement that starts at an offset, if it is in the same file as the call. */
static SequencePoint statement_at(const Caller *caller, const Instruction *call, uint32_t offset)
{
    const SequencePoint *own = sequence_points_nearest(&caller->points, call->offset);
    const SequencePoint *point = sequence_points_nearest(&caller->points, offset);
    return point && point->offset == offset && point->document == own->document
               ? *point
               : (SequencePoint){0};
}

/* Whether the code after a call only returns its result. `shown` receives the first sequence point
 * on that path. */
static bool only_returns(const Caller *caller, const TypedInstruction *call, SequencePoint *shown)
{
    const Instruction *at = &call->instruction;
    int64_t holder = -1; /* The local that has the result, while the stack does not. */
    for (size_t steps = 0; steps < caller->typing.code.count; steps++) {
        int64_t offset = at->info->flow == FLOW_JUMP ? instruction_target(at, 0) : at->end;
        const TypedInstruction *next = typing_at(&caller->typing, offset);
        if (!next || meets_block(caller, at, offset))
            return false;
        at = &next->instruction;
        if (!shown->line)
            *shown = statement_at(caller, &call->instruction, at->offset);
        if (at->opcode == OP_RET)
            return holder < 0 && steps;
        if (holder < 0 && local_of(at, true) >= 0)
            holder = local_of(at, true);
        else if (holder >= 0 && local_of(at, false) == holder)
            holder = -1;
        else if (at->opcode != OP_NOP && at->info->flow != FLOW_JUMP)
            return false;
    }
    return false;
}

static bool is_call(const TypedInstruction *typed)
{
    Opcode opcode = typed->instruction.opcode;
    return typed->is_reachable &&
           (opcode == OP_CALL || opcode == OP_CALLVIRT || opcode == OP_CALLI);
}

static bool plan_method(Caller *caller, const Compiled *compiled, uint32_t row, Error *error)
{
    if (!sequence_points_read(&caller->points, &compiled->pdb.metadata, row, error))
        return false;
    Span body = module_body_bytes(&compiled->module, row);
    if (!body.size || !typing_run(&caller->typing, row, body))
        return true;
    VECTOR_EACH (typed, &caller->typing.code) {
        Splice splice = {.method = row,
                         .offset = typed->instruction.end,
                         .exit = SPLICE_RETURNS,
                         .first_clause_around = UINT32_MAX,
                         .ends_scopes = true};
        if (is_call(typed) && only_returns(caller, typed, &splice.shown))
            VECTOR_PUSH(&caller->weave->splices, splice);
    }
    return true;
}

bool plan_tail_calls(Weaver *weaver, Error *error)
{
    const Compiled *compiled = &weaver->compiled;
    CLEANUP(caller_deinit)
    Caller caller = {&weaver->weave, weaver->weave.splices.count,
                     .typing.types = {.metadata = &compiled->module.metadata,
                                      .references = compiled->references}};
    VECTOR_EACH (row, &weaver->graft.donor_methods)
        if (!plan_method(&caller, compiled, *row, error))
            return false;
    return true;
}
