#include "analysis/spill/spill.h"

#include "analysis/check/check.h"
#include "analysis/spill/spill_locals.h"
#include "analysis/spill/spill_steps.h"

/* The offsets in the spilled code for one original instruction. */
typedef struct NewOffsets {
    uint32_t start; /* For the boundaries of try blocks and handlers. */
    uint32_t stop;  /* For branches. In a handler, it follows the store of the exception. */
    bool receives_exception, ends_filter;
} NewOffsets;

/* A branch whose displacement is filled in once its target has been written. */
typedef struct PendingBranch {
    uint32_t position, origin;
    const TypedInstruction *target;
} PendingBranch;

typedef struct Spiller {
    const Typing *typing;
    Spill *spill;
    SpillLocals locals;
    Buffer code;
    NewOffsets *landings; /* One for each instruction, and one for the end. */
    VECTOR(PendingBranch) jumps;
    VECTOR(const StackSlot *) slots; /* Working memory. */

    /* By depth, the instruction in this block that gave each slot its value; or null. */
    VECTOR(const TypedInstruction *) sources;

    uint32_t max_stack;
    Arena arena;
} Spiller;

static void spiller_deinit(Spiller *spiller)
{
    spill_locals_deinit(&spiller->locals);
    buffer_deinit(&spiller->code);
    vector_deinit(&spiller->jumps);
    vector_deinit(&spiller->slots);
    vector_deinit(&spiller->sources);
    arena_deinit(&spiller->arena);
}

static NewOffsets *landing_of(const Spiller *spiller, const TypedInstruction *typed)
{
    const Typing *typing = spiller->typing;
    return &spiller->landings[typed ? (size_t)(typed - typing->code.items) : typing->code.count];
}

static NewOffsets *landing_at(const Spiller *spiller, uint32_t offset)
{
    return landing_of(spiller, typing_at(spiller->typing, offset));
}

/* Instructions. */

static uint32_t here(const Spiller *spiller)
{
    return (uint32_t)spiller->code.size;
}

static void emit(Spiller *spiller, Opcode opcode)
{
    if (opcode_size(opcode) > 1)
        buffer_u8(&spiller->code, OPCODE_ESCAPE);
    buffer_u8(&spiller->code, opcode);
}

static void emit_local(Spiller *spiller, Opcode opcode, uint32_t local)
{
    bool is_short = local <= UINT8_MAX;
    emit(spiller, !is_short ? opcode : opcode == OP_LDLOC ? OP_LDLOC_S : OP_STLOC_S);
    (is_short ? buffer_u8 : buffer_u16)(&spiller->code, local);
}

static void emit_slot(Spiller *spiller, Opcode opcode, const StackSlot *slot)
{
    emit_local(spiller, opcode, spill_locals_of_slot(&spiller->locals, slot));
}

static void emit_jump(Spiller *spiller, Opcode opcode, const TypedInstruction *target)
{
    emit(spiller, opcode);
    buffer_u32(&spiller->code, 0);
    VECTOR_PUSH(&spiller->jumps,
                (PendingBranch){here(spiller) - sizeof(uint32_t), here(spiller), target});
}

static void copy_instructions(Spiller *spiller, const TypedInstruction *first, uint32_t end)
{
    uint32_t start = first->instruction.offset;
    buffer_add(&spiller->code, span_make(spiller->typing->body.code.data + start, end - start));
}

/* Slots. */

/* Clears the local of a popped slot, since a stale reference would keep its object alive. */
static void clear(Spiller *spiller, const StackSlot *slot)
{
    StackKind kind = slot->type->kind;
    if (kind == STACK_OBJECT) {
        emit(spiller, OP_LDNULL);
    } else if (kind == STACK_BY_REF) {
        emit(spiller, OP_LDC_I4_0);
        emit(spiller, OP_CONV_U);
    } else if (kind == STACK_VALUE || kind == STACK_VARIABLE) {
        emit_local(spiller, OP_LDLOC, spill_locals_blank(&spiller->locals, slot->type));
    } else {
        return;
    }
    emit_slot(spiller, OP_STLOC, slot);
}

static bool share_local(Spiller *spiller, const StackSlot *a, const StackSlot *b)
{
    return a->depth == b->depth &&
           spill_locals_of_slot(&spiller->locals, a) == spill_locals_of_slot(&spiller->locals, b);
}

/* Instructions that are stepped over as one. They replace the stack slots above depth `floor`. */
typedef struct SpillStep {
    const TypedInstruction *first, *last;
    uint32_t floor;
} SpillStep;

static SpillStep step_from(Spiller *spiller, const TypedInstruction *first)
{
    SpillStep step = {first, spill_step_end(spiller->typing, first), stack_depth(first->before)};
    for (const TypedInstruction *each = first; each <= step.last; each++) {
        step.floor = MINIMUM(step.floor, stack_depth(each->before) - each->pops);
        spiller->max_stack = MAXIMUM(spiller->max_stack, stack_depth(each->before) + 1);
    }
    return step;
}

static Opcode source_opcode(const Spiller *spiller, const StackSlot *slot)
{
    const TypedInstruction *source = spiller->sources.items[slot->depth];
    return source ? source->instruction.opcode : OP_NOP;
}

static bool is_constant(const Spiller *spiller, const StackSlot *slot)
{
    return source_opcode(spiller, slot) >= OP_LDC_I4_M1 &&
           source_opcode(spiller, slot) <= OP_LDC_I4;
}

static bool is_local_address(const Spiller *spiller, const StackSlot *slot)
{
    return source_opcode(spiller, slot) == OP_LDLOCA || source_opcode(spiller, slot) == OP_LDLOCA_S;
}

/* Next to a wider operand, the JIT sign-extends an int32 constant, but in an unsigned comparison or
 * division it zero-extends a variable. A spilled constant must therefore be widened explicitly. */
static bool needs_widening(const Spiller *spiller, SpillStep step, const StackSlot *slot)
{
    const TypedInstruction *user = step.first;
    if (user->pops != 2 || !is_constant(spiller, slot))
        return false;
    Span mnemonic = user->instruction.info->mnemonic;
    const StackSlot *other = slot == user->before ? slot->below : user->before;
    return span_search(mnemonic, SPAN(".un")) < mnemonic.size &&
           span_search(mnemonic, SPAN(".ovf")) == mnemonic.size &&
           user->instruction.opcode != OP_SHR_UN && other->type->kind > STACK_INT32 &&
           other->type->kind <= STACK_BY_REF;
}

/* Unless the JIT sees the `ldftn` next to the `newobj`, it constructs the delegate in a slow helper
 * that the debugger would step into. */
static bool makes_delegate(const TypedInstruction *typed)
{
    return typed->instruction.opcode == OP_NEWOBJ && !typed->is_entry &&
           typed[-1].instruction.opcode == OP_LDFTN && !typed[-1].is_entry &&
           typed[-2].instruction.info->flow != FLOW_PREFIX;
}

/* The JIT pads a four-byte local to eight if it sees its address passed to a call, since a wrongly
 * declared P/Invoke may write eight. To keep that padding, repeat the `ldloca` instead of loading
 * the spilled address. */
static void load_local_address(Spiller *spiller, const StackSlot *slot)
{
    const TypedInstruction *source = spiller->sources.items[slot->depth];
    copy_instructions(spiller, source, source->instruction.end);
    if (slot->type->kind == STACK_NATIVE_INT)
        emit(spiller, OP_CONV_U);
}

static void load_operands(Spiller *spiller, SpillStep step)
{
    for (const StackSlot *slot = step.first->before; stack_depth(slot) > step.floor;
         slot = slot->below)
        VECTOR_PUSH(&spiller->slots, slot);
    while (spiller->slots.count) {
        const StackSlot *slot = spiller->slots.items[--spiller->slots.count];
        if (slot == step.first->before && makes_delegate(step.first))
            copy_instructions(spiller, step.first - 1, step.first->instruction.offset);
        else if (step.last->instruction.info->flow == FLOW_CALL && is_local_address(spiller, slot))
            load_local_address(spiller, slot);
        else
            emit_slot(spiller, OP_LDLOC, slot);
        if (needs_widening(spiller, step, slot))
            emit(spiller, OP_CONV_I);
    }
}

/* The instruction that a step's result comes from. `dup`, `conv.u` and `conv.i` pass on a
 * `ldloca`. */
static const TypedInstruction *source_of_results(const Spiller *spiller, SpillStep step)
{
    Opcode opcode = step.first->instruction.opcode;
    bool passes_on = opcode == OP_DUP || opcode == OP_CONV_U || opcode == OP_CONV_I;
    return passes_on && step.first == step.last && is_local_address(spiller, step.first->before)
               ? spiller->sources.items[step.first->before->depth]
               : step.last;
}

static void store_results(Spiller *spiller, SpillStep step)
{
    const TypedInstruction *source = source_of_results(spiller, step);
    for (const StackSlot *slot = step.last->after; stack_depth(slot) > step.floor;
         slot = slot->below) {
        emit_slot(spiller, OP_STLOC, slot);
        while (spiller->sources.count <= slot->depth)
            VECTOR_PUSH(&spiller->sources, NULL);
        spiller->sources.items[slot->depth] = source;
    }
}

/* Operands are cleared only after the step, so that a caller's frame still shows its arguments. */
static void clear_operands(Spiller *spiller, SpillStep step)
{
    const StackSlot *result = step.last->after;
    for (const StackSlot *slot = step.first->before; stack_depth(slot) > step.floor;
         slot = slot->below) {
        while (result && result->depth > slot->depth)
            result = result->below;
        if (!result || !share_local(spiller, slot, result))
            clear(spiller, slot);
    }
}

/* Moves slots into the locals of a join point, where their types may be wider than on this path. */
static void move_slots(Spiller *spiller, const StackSlot *from, const StackSlot *to)
{
    for (; from && to && from != to; from = from->below, to = to->below) {
        if (share_local(spiller, from, to))
            continue;
        emit_slot(spiller, OP_LDLOC, from);
        if (from->type->kind == STACK_INT32)
            emit(spiller, OP_CONV_I);
        emit_slot(spiller, OP_STLOC, to);
        clear(spiller, from);
    }
}

static void emit_edge(Spiller *spiller, SpillStep step, const TypedInstruction *target)
{
    clear_operands(spiller, step);
    move_slots(spiller, step.last->after, target->before);
}

/* Steps. */

static const TypedInstruction *target_of(const Spiller *spiller, SpillStep step, uint32_t index)
{
    return typing_at(spiller->typing, instruction_target(&step.last->instruction, index));
}

/* Emits a trampoline for a branch edge that must clear or move slots. Returns whether it needed
 * one. */
static bool emit_trampoline(Spiller *spiller, SpillStep step, PendingBranch jump)
{
    uint32_t start = here(spiller);
    emit_edge(spiller, step, jump.target);
    if (here(spiller) == start) {
        VECTOR_PUSH(&spiller->jumps, jump);
        return false;
    }
    store_u32(spiller->code.data + jump.position, start - jump.origin);
    emit_jump(spiller, OP_BR, jump.target);
    return true;
}

static void emit_fork(Spiller *spiller, SpillStep step)
{
    const Instruction *fork = &step.last->instruction;
    uint32_t count = instruction_target_count(fork);
    emit(spiller,
         fork->info->operand == OPERAND_BRANCH8 ? opcode_long_branch(fork->opcode) : fork->opcode);
    if (fork->opcode == OP_SWITCH)
        buffer_u32(&spiller->code, count);
    uint32_t table = here(spiller);
    buffer_fill(&spiller->code, 0, count * sizeof(uint32_t));
    uint32_t origin = here(spiller);
    emit_edge(spiller, step, step.last + 1);
    uint32_t without_detours = here(spiller);
    emit_jump(spiller, OP_BR, step.last + 1);
    size_t around_detours = spiller->jumps.count - 1;
    bool has_detours = false;
    for (uint32_t i = 0; i < count; i++)
        has_detours |= emit_trampoline(
            spiller, step,
            (PendingBranch){table + i * sizeof(uint32_t), origin, target_of(spiller, step, i)});
    if (!has_detours) {
        spiller->code.size = without_detours;
        spiller->jumps.items[around_detours] = spiller->jumps.items[--spiller->jumps.count];
    }
}

static void emit_step(Spiller *spiller, SpillStep step)
{
    const Instruction *last = &step.last->instruction;
    Flow flow = last->info->flow;
    emit(spiller, OP_NOP); /* The JIT keeps no sequence point where it emits no code. */
    load_operands(spiller, step);
    copy_instructions(spiller, step.first,
                      instruction_target_count(last) || flow == FLOW_FORK ? last->offset
                                                                          : last->end);
    if (flow == FLOW_EXIT)
        return;
    if (spill_step_is_tail_call(step.first)) { /* The original `ret` stays for other paths. */
        emit(spiller, OP_RET);
    } else if (flow == FLOW_FORK) {
        emit_fork(spiller, step);
    } else if (flow == FLOW_LEAVE) {
        clear_operands(spiller, (SpillStep){step.first, step.last, 0});
        emit_jump(spiller, OP_LEAVE, target_of(spiller, step, 0));
    } else if (flow == FLOW_JUMP) {
        emit_edge(spiller, step, target_of(spiller, step, 0));
        emit_jump(spiller, OP_BR, target_of(spiller, step, 0));
    } else {
        store_results(spiller, step);
        /* Keeps the return address out of the next instruction's sequence point. */
        if (flow == FLOW_CALL)
            emit(spiller, OP_NOP);
        emit_edge(spiller, step, step.last + 1);
    }
}

static void add_point(Spiller *spiller, uint32_t original)
{
    VECTOR_PUSH(&spiller->spill->points, (SpillPoint){original, here(spiller)});
}

/* Emits one step, and returns the last original instruction of that step. */
static const TypedInstruction *emit_reachable(Spiller *spiller, const TypedInstruction *typed)
{
    NewOffsets *landing = landing_of(spiller, typed);
    if (landing->receives_exception) {
        add_point(spiller, SPILL_PROLOG);
        emit_slot(spiller, OP_STLOC, typed->before);
    }
    if (typed->is_entry || typed[-1].instruction.info->flow == FLOW_FORK)
        spiller->sources.count = 0;
    while (spiller->sources.count <= stack_depth(typed->before))
        VECTOR_PUSH(&spiller->sources, NULL);
    landing->stop = here(spiller);
    add_point(spiller, typed->instruction.offset);
    SpillStep step = step_from(spiller, typed);
    emit_step(spiller, step);
    return step.last;
}

/* Unreachable code is dropped, but a filter must still end in `endfilter`. */
static void emit_code(Spiller *spiller)
{
    const Typing *typing = spiller->typing;
    for (const TypedInstruction *typed = typing->code.items; typed <= VECTOR_LAST(&typing->code);
         typed++) {
        NewOffsets *landing = landing_of(spiller, typed);
        landing->start = here(spiller);
        if (typed->is_reachable) {
            typed = emit_reachable(spiller, typed);
        } else if (landing->ends_filter) {
            emit(spiller, OP_LDC_I4_0);
            emit(spiller, OP_ENDFILTER);
        }
    }
    landing_of(spiller, NULL)->start = here(spiller);
    VECTOR_EACH (jump, &spiller->jumps)
        store_u32(spiller->code.data + jump->position,
                  landing_of(spiller, jump->target)->stop - jump->origin);
}

/* The body. */

static void keep_clauses(Spiller *spiller, Clauses *kept)
{
    VECTOR_EACH (clause, &spiller->typing->body.clauses) {
        if (!typing_at(spiller->typing, clause->try_start)->is_reachable)
            continue;
        VECTOR_PUSH(kept, *clause);
        NewOffsets *handler = landing_at(spiller, clause->handler_start);
        handler->receives_exception = clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
        if (clause->kind == CLAUSE_FILTER)
            landing_at(spiller, clause->filter_start)->receives_exception =
                handler[-1].ends_filter = true;
    }
}

static void move_clause(const Spiller *spiller, Clause *clause)
{
    uint32_t *const bounds[] = {&clause->try_start, &clause->try_end, &clause->handler_start,
                                &clause->handler_end, &clause->filter_start};
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        *bounds[i] = landing_at(spiller, *bounds[i])->start;
}

bool spill_method(Spill *spill, Typing *typing, uint32_t method, Span bytes, Error *error)
{
    /* Spilling could turn invalid IL into valid IL, and so hide the fault. */
    if (!check_structure(typing, method, bytes, error))
        return FAIL_WITHIN(error, "its IL is invalid");
    CLEANUP(spiller_deinit) Spiller spiller = {typing, spill, .max_stack = 1};
    spill_locals_init(&spiller.locals, spill, typing);
    spiller.landings = ARENA_NEW(&spiller.arena, NewOffsets, typing->code.count + 1);
    CLEANUP(method_body_deinit) MethodBody body = {.init_locals = true};
    keep_clauses(&spiller, &body.clauses);
    emit_code(&spiller);
    VECTOR_EACH (clause, &body.clauses)
        move_clause(&spiller, clause);
    body.code = buffer_span(&spiller.code);
    body.max_stack = (uint16_t)MINIMUM(spiller.max_stack, UINT16_MAX);
    method_body_write(&body, &spill->body);
    spill->code_size = here(&spiller);
    return spill_locals_finish(&spiller.locals, error);
}

void spill_deinit(Spill *spill)
{
    buffer_deinit(&spill->body);
    buffer_deinit(&spill->locals);
    vector_deinit(&spill->points);
    map_deinit(&spill->slots);
}

bool spill_has_stop(const Spill *spill, uint32_t offset)
{
    VECTOR_EACH (point, &spill->points)
        if (point->original == offset)
            return true;
    return false;
}
