#include "analysis/typing/typing.h"

#include "analysis/typing/effects.h"
#include "analysis/typing/operands.h"
#include "format/metadata/flags.h"

enum {
    EFFORT_FOR_METHOD = 1 << 27
};

typedef struct Worklist {
    VECTOR(TypedInstruction *) paths; /* The instructions whose stacks must be recomputed. */
    VECTOR(uint32_t) handlers;        /* The clauses whose try blocks have just been reached. */

    /* For each instruction, a list of the clauses whose try blocks start there, counted from 1. */
    uint32_t *first_clause, *next_clause;
} Worklist;

static void work_deinit(Worklist *work)
{
    vector_deinit(&work->paths);
    vector_deinit(&work->handlers);
}

static Effort *effort_of(const Typing *typing)
{
    return stack_types_effort(&typing->types);
}

void typing_deinit(Typing *typing)
{
    stack_types_deinit(&typing->types);
    method_body_deinit(&typing->body);
    vector_deinit(&typing->arguments);
    vector_deinit(&typing->locals);
    vector_deinit(&typing->code);
    vector_deinit(&typing->faults);
    arena_deinit(&typing->arena);
}

/* Reports once per instruction, since a path is followed again whenever its types widen. */
static void report(Typing *typing, FlowFault fault)
{
    TypedInstruction *typed = typing_at(typing, fault.offset);
    if (typed && typed->has_fault)
        return;
    if (typed)
        typed->has_fault = true;
    VECTOR_PUSH(&typing->faults, fault);
}

#define REPORT(typing, fault_kind, at, slots, ...)   \
    report(typing, (FlowFault){.kind = (fault_kind), \
                               .offset = (at),       \
                               .stack = (slots),     \
                               .message = arena_format(&(typing)->arena, __VA_ARGS__)})

TypedInstruction *typing_at(const Typing *typing, int64_t offset)
{
    size_t low = 0, high = typing->code.count;
    while (low < high) {
        TypedInstruction *middle = &typing->code.items[(low + high) / 2];
        if (middle->instruction.offset == offset)
            return middle;
        if (middle->instruction.offset < offset)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

/* The method's variables. */

static Span type_of_this(Typing *typing)
{
    Token method = token_make(TABLE_METHOD, typing->method);
    return stack_types_this(&typing->types, metadata_method_owner(typing->types.metadata, method));
}

static bool is_task(const Metadata *metadata, Span type)
{
    static const char *const names[] = {"Task", "Task`1", "ValueTask", "ValueTask`1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (metadata_type_is(metadata, signature_named_type(type), "System.Threading.Tasks",
                             names[i]))
            return true;
    return false;
}

/* A runtime-async method declares a task, but its IL returns the task's result. Some methods in the
 * core library declare the result type directly. */
static Span returned_type(const Typing *typing, Span declared)
{
    static const uint8_t nothing = ELEMENT_VOID;
    const Metadata *metadata = typing->types.metadata;
    if (!(metadata_number(metadata, METHOD_IMPL_FLAGS, typing->method) & IMPL_ASYNC) ||
        !is_task(metadata, declared))
        return declared;
    Cursor task = cursor_over(declared);
    if (cursor_u8(&task) != ELEMENT_GENERIC_INSTANCE)
        return span_make(&nothing, 1);
    signature_skip_type(&task);
    cursor_count(&task);
    return signature_skip_type(&task);
}

static bool read_arguments(Typing *typing)
{
    Callee own;
    if (!operand_callee(typing, token_make(TABLE_METHOD, typing->method), &own))
        return false;
    typing->result = returned_type(typing, own.result);
    if (convention_implies_this(own.convention))
        VECTOR_PUSH(&typing->arguments, type_of_this(typing));
    for (uint32_t i = 0; i < own.parameter_count; i++)
        VECTOR_PUSH(&typing->arguments, own.parameters[i]);
    return true;
}

static bool read_locals(Typing *typing)
{
    if (!typing->body.locals)
        return true;
    Cursor signature =
        cursor_over(metadata_call_signature(typing->types.metadata, typing->body.locals));
    if (cursor_u8(&signature) != SIGNATURE_LOCALS)
        return false;
    uint32_t count = cursor_count(&signature);
    const Span *types = operand_types(typing, &signature, count, &(TypeArguments){0});
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(&typing->locals, types[i]);
    return !signature.failed;
}

/* The shape of the code. */

static void decode(Typing *typing, Span body)
{
    Error error;
    if (!method_body_read(&typing->body, body, &error)) {
        REPORT(typing, FLOW_UNDECODABLE, 0, NULL, "%s", error.message);
        return;
    }
    effort_spend(effort_of(typing),
                 typing->body.code.size + typing->body.clauses.count * sizeof(Clause));
    for (Cursor code = cursor_over(typing->body.code);
         cursor_remaining(&code) && effort_step(effort_of(typing));) {
        uint32_t offset = (uint32_t)code.offset;
        TypedInstruction typed = {0};
        if (!instruction_decode(&code, &typed.instruction, &error)) {
            REPORT(typing, FLOW_UNDECODABLE, offset, NULL, "%s", error.message);
            return;
        }
        VECTOR_PUSH(&typing->code, typed);
    }
    if (!typing->code.count)
        REPORT(typing, FLOW_FALLS_OFF, 0, NULL, "the body has no instructions");
}

static bool mark_entry(Typing *typing, int64_t offset)
{
    TypedInstruction *typed = typing_at(typing, offset);
    if (typed)
        typed->is_entry = true;
    return typed;
}

static bool mark_extent(Typing *typing, uint32_t start, uint32_t end)
{
    return start < end && mark_entry(typing, start) &&
           (mark_entry(typing, end) || end == typing->body.code.size);
}

static void mark_entries(Typing *typing)
{
    mark_entry(typing, 0);
    VECTOR_EACH (typed, &typing->code)
        for (uint32_t i = 0; i < instruction_target_count(&typed->instruction); i++) {
            int64_t target = instruction_target(&typed->instruction, i);
            if (!mark_entry(typing, target))
                REPORT(
                    typing, FLOW_BAD_TARGET, typed->instruction.offset, NULL, "the branch leads %s",
                    (uint64_t)target < typing->body.code.size ? "into the middle of an instruction"
                                                              : "out of the method");
        }
    VECTOR_EACH (clause, &typing->body.clauses)
        if (!mark_extent(typing, clause->try_start, clause->try_end) ||
            !mark_extent(typing, clause->handler_start, clause->handler_end) ||
            (clause->kind == CLAUSE_FILTER &&
             !mark_extent(typing, clause->filter_start, clause->handler_start)))
            REPORT(
                typing, FLOW_BAD_CLAUSE, clause->try_start, NULL,
                "a try block or its handler is empty, or does not start and end at instructions");
}

/* Following the paths. */

/* Merges two stacks. Fails if a slot cannot be merged. Gives `known` itself if nothing widens. */
static bool join_stacks(Typing *typing, const StackSlot *known, const StackSlot *other,
                        const StackSlot **joined)
{
    CLEANUP(vector_deinit) VECTOR(const StackType *) types = {0};
    bool widens = false;
    *joined = known;
    if (stack_depth(known) != stack_depth(other))
        return false;
    for (; known && other && known != other; known = known->below, other = other->below) {
        const StackType *type = stack_type_join(&typing->types, known->type, other->type);
        if (!type || !effort_spend(effort_of(typing), sizeof *known))
            return false;
        widens |= type != known->type;
        VECTOR_PUSH(&types, type);
    }
    if (widens)
        for (*joined = known; types.count;)
            *joined = stack_push(typing, *joined, types.items[--types.count]);
    return true;
}

static void enter(Typing *typing, Worklist *work, TypedInstruction *target, const StackSlot *stack)
{
    const StackSlot *joined = stack;
    effort_step(effort_of(typing));
    if (target->is_reachable && !join_stacks(typing, target->before, stack, &joined))
        report(typing, (FlowFault){FLOW_BAD_JOIN, target->instruction.offset, target->before, stack,
                                   stack_depth(stack) == stack_depth(target->before)
                                       ? "two paths meet here with different types on the stack"
                                       : "two paths meet here with stacks of different depths"});
    if (target->is_reachable && joined == target->before)
        return;
    if (!target->is_reachable && work->first_clause)
        for (uint32_t clause = work->first_clause[target - typing->code.items]; clause;
             clause = work->next_clause[clause - 1])
            VECTOR_PUSH(&work->handlers, clause - 1);
    target->is_reachable = true;
    target->before = joined;
    VECTOR_PUSH(&work->paths, target);
}

static bool apply(Typing *typing, TypedInstruction *typed)
{
    FlowFaultKind kind = effect_apply(typing, typed);
    uint32_t offset = typed->instruction.offset;
    Span mnemonic = typed->instruction.info->mnemonic;
    if (kind == FLOW_UNDERFLOW)
        REPORT(typing, kind, offset, typed->before, "%.*s takes %u value%s, but the stack has %u",
               SPAN_ARGS(mnemonic), typed->pops, typed->pops == 1 ? "" : "s",
               stack_depth(typed->before));
    else if (kind == FLOW_BAD_VARIABLE)
        REPORT(typing, kind, offset, typed->before, "the method has no %s %u",
               operand_variable(&typed->instruction).is_argument ? "argument" : "local",
               operand_variable(&typed->instruction).index);
    else if (kind)
        REPORT(typing, kind, offset, typed->before, "%.*s cannot take the token 0x%08x",
               SPAN_ARGS(mnemonic), (Token)typed->instruction.operand);
    return !kind;
}

/* Propagates the stack to the end of a basic block, and to the targets of its branches. */
static void follow(Typing *typing, Worklist *work, TypedInstruction *typed)
{
    for (; effort_spend(effort_of(typing), sizeof(StackSlot)) && apply(typing, typed); typed++) {
        const Instruction *instruction = &typed->instruction;
        for (uint32_t i = 0; i < instruction_target_count(instruction); i++)
            enter(typing, work, typing_at(typing, instruction_target(instruction, i)),
                  typed->after);
        if (instruction->info->flow > FLOW_FORK)
            return;
        if (typed == VECTOR_LAST(&typing->code)) {
            REPORT(typing, FLOW_FALLS_OFF, instruction->offset, typed->before,
                   "the code runs past the end of the method");
            return;
        }
        if (typed[1].is_entry) {
            enter(typing, work, typed + 1, typed->after);
            return;
        }
        typed[1].is_reachable = true;
        typed[1].before = typed->after;
    }
}

static void enter_handler(Typing *typing, Worklist *work, const Clause *clause)
{
    const StackSlot *stack = NULL;
    if (clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER) {
        Span caught = stack_types_signature(&typing->types, clause->caught);
        stack = stack_push(typing, NULL, stack_type_boxed(&typing->types, caught));
    }
    enter(typing, work, typing_at(typing, clause->handler_start), stack);
    if (clause->kind == CLAUSE_FILTER)
        enter(typing, work, typing_at(typing, clause->filter_start), stack);
}

static void list_clauses(Typing *typing, Worklist *work)
{
    const Clauses *clauses = &typing->body.clauses;
    if (!clauses->count)
        return;
    work->first_clause = ARENA_NEW(&typing->arena, uint32_t, typing->code.count);
    work->next_clause = ARENA_NEW(&typing->arena, uint32_t, clauses->count);
    for (uint32_t i = 0; i < clauses->count; i++) {
        const TypedInstruction *start = typing_at(typing, clauses->items[i].try_start);
        uint32_t *first = &work->first_clause[start - typing->code.items];
        work->next_clause[i] = *first;
        *first = i + 1;
    }
}

/* As in the JIT, a handler is reachable only if its try block is. */
static void follow_all(Typing *typing)
{
    CLEANUP(work_deinit) Worklist work = {0};
    list_clauses(typing, &work);
    enter(typing, &work, typing->code.items, NULL);
    while (work.paths.count) {
        while (work.paths.count)
            follow(typing, &work, work.paths.items[--work.paths.count]);
        VECTOR_SORT(&work.handlers, compare_u32);
        for (size_t i = 0; i < work.handlers.count; i++)
            enter_handler(typing, &work, &typing->body.clauses.items[work.handlers.items[i]]);
        work.handlers.count = 0;
    }
}

static void type_method(Typing *typing, Span body)
{
    decode(typing, body);
    if (!typing->faults.count && !(read_arguments(typing) && read_locals(typing)))
        REPORT(typing, FLOW_BAD_TOKEN, 0, NULL,
               "the signature of the method or of its locals is damaged");
    if (!typing->faults.count)
        mark_entries(typing);
    if (!typing->faults.count)
        follow_all(typing);
}

/* One method may use only part of the budget, since all of its state is in memory at once. */
bool typing_run(Typing *typing, uint32_t method, Span body)
{
    arena_deinit(&typing->arena);
    typing->method = method;
    typing->arguments.count = typing->locals.count = typing->code.count = typing->faults.count = 0;
    Effort *effort = effort_of(typing);
    uint64_t allowed_in_all = effort->allowed;
    effort->allowed = MINIMUM(allowed_in_all, effort->spent + EFFORT_FOR_METHOD);
    if (effort_is_left(effort))
        type_method(typing, body);
    if (!effort_is_left(effort)) {
        typing->code.count = typing->faults.count = 0;
        REPORT(typing, FLOW_TOO_COMPLEX, 0, NULL, TOO_COMPLEX);
    }
    effort->allowed = allowed_in_all;
    return !typing->faults.count;
}
