/* Exceptions, in the runtime's two passes (ECMA-335 I.12.4.2). The first finds the handler and runs
 * filters. The second runs the `finally` blocks on the way there, as each frame returns. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"

static bool protects(const Clause *clause, int64_t offset)
{
    return offset >= clause->try_start && offset < clause->try_end;
}

static IlRange handler_of(const Clause *clause)
{
    return (IlRange){clause->handler_start, clause->handler_end};
}

/* The first pass. */

static bool filter_accepts(Machine *machine, Activation *frame, const Clause *clause,
                           uint64_t exception)
{
    machine_push(machine, stack_int64(exception));
    frame->is_in_filter = true;
    frame_run(machine, frame, (IlRange){clause->filter_start, clause->handler_start});
    frame->is_in_filter = false;
    return frame->result.bits;
}

static bool catches(Machine *machine, Activation *frame, const Clause *clause, uint64_t exception)
{
    if (clause->kind == CLAUSE_FILTER)
        return filter_accepts(machine, frame, clause, exception);
    if (clause->kind != CLAUSE_CATCH)
        return false;
    const LoadedMethod *method = frame->method;
    const Type *caught =
        type_from_token(&machine->session->arena, method->method.member.module, clause->caught,
                        &(Generics){method->owner->type->arguments, method->method.type_arguments});
    return loaded_is_a(machine, loaded_type_of_object(machine, exception),
                       type_load_whole(machine, caught));
}

static const Clause *find_handler(Machine *machine, Activation *frame, uint64_t exception)
{
    const MethodCode *code = &frame->method->code;
    size_t clause_count =
        frame->variables ? code->clause_count : 0; /* Its IL may not be running. */
    if (frame->is_in_filter)
        machine_give_up(machine, "an exception filter throws");
    for (size_t i = 0; i < clause_count && machine_runs(machine); i++)
        if (protects(&code->clauses[i], frame->offset) &&
            catches(machine, frame, &code->clauses[i], exception))
            return &code->clauses[i];
    if (method_is_named(frame->method, ".cctor"))
        machine_give_up(machine, "%s throws", method_text(machine, frame->method));
    return NULL;
}

/* What an overlay notes for an exception that the machine has thrown. */
typedef struct ThrownKey {
    char tag[8];
    uint64_t exception;
} ThrownKey;

/* The runtime would have recorded a stack trace, which also gives Source and TargetSite. */
bool intrinsic_has_been_thrown(IntrinsicCall *call)
{
    ThrownKey key = {"thrown", argument_bits(call, 0)};
    if (overlay_find(call->machine->memory.overlay, MAP_KEY(key)))
        machine_give_up(call->machine, "it needs the stack trace of an exception that it throws");
    return false;
}

void machine_throw(Machine *machine, uint64_t exception)
{
    ThrownKey key = {"thrown", exception};
    map_put(&machine->memory.overlay->names, MAP_KEY(key), true);
    Thrown thrown = {machine_not_null(machine, exception), NULL, NULL};
    for (Activation *frame = machine->frame; frame && !thrown.clause && machine_runs(machine);
         frame = frame->caller) {
        thrown.catcher = frame;
        thrown.clause = find_handler(machine, frame, exception);
    }
    if (!machine_runs(machine))
        return;
    machine->thrown = thrown;
    machine->state = thrown.clause ? MACHINE_THROWING : MACHINE_ESCAPED;
}

void machine_raise_fault(Machine *machine)
{
    machine->state = MACHINE_RUNNING;
    LoadedType *type = type_load_core(machine, "System", machine->fault, NULL);
    machine_construct(machine, method_load_named(machine, type, ".ctor", ""));
    if (machine_runs(machine))
        machine_throw(machine, machine_pop(machine).bits);
}

/* The second pass. */

static uint64_t caught_by(const Activation *frame, const Clause *clause)
{
    return frame->caught + (uint64_t)(clause - frame->method->code.clauses) * POINTER_SIZE;
}

static void enter_handler(Machine *machine, Activation *frame, const Clause *clause)
{
    machine->state = MACHINE_RUNNING;
    machine->top = frame->bottom;
    frame->next_clause = 0;
    machine_write_pointer(machine, caught_by(frame, clause), machine->thrown.exception);
    machine_push(machine, stack_int64(machine->thrown.exception));
    frame_jump(machine, clause->handler_start);
}

/* Runs a `finally` or `fault` block. An exception that leaves the block replaces the pending
 * one. */
static void pass_through(Machine *machine, Activation *frame, const Clause *clause)
{
    Thrown thrown = machine->thrown;
    machine->state = MACHINE_RUNNING;
    frame_run(machine, frame, handler_of(clause));
    if (machine_runs(machine)) {
        machine->thrown = thrown;
        machine->state = MACHINE_THROWING;
    }
}

void frame_unwind(Machine *machine, Activation *frame, IlRange range)
{
    const MethodCode *code = &frame->method->code;
    while (machine->state == MACHINE_THROWING && frame->next_clause < code->clause_count) {
        const Clause *clause = &code->clauses[frame->next_clause];
        bool applies = protects(clause, frame->offset);
        if (applies && (clause->try_start < range.start || clause->try_end > range.end))
            return;
        frame->next_clause++;
        if (machine->thrown.catcher == frame && machine->thrown.clause == clause)
            enter_handler(machine, frame, clause);
        else if (applies && (clause->kind == CLAUSE_FINALLY || clause->kind == CLAUSE_FAULT))
            pass_through(machine, frame, clause);
    }
}

/* Instructions. */

INSTRUCTION(throw)
{
    machine_throw(machine, machine_pop(machine).bits);
}

INSTRUCTION(rethrow)
{
    const Activation *frame = machine->frame;
    const MethodCode *code = &frame->method->code;
    for (size_t i = 0; i < code->clause_count; i++) {
        const Clause *clause = &code->clauses[i];
        if (clause->kind <= CLAUSE_FILTER && frame->offset >= clause->handler_start &&
            frame->offset < clause->handler_end) {
            machine_throw(machine, machine_read_pointer(machine, caught_by(frame, clause)));
            return;
        }
    }
    machine_give_up(machine, "its IL is invalid");
}

INSTRUCTION(leave)
{
    Activation *frame = machine->frame;
    const MethodCode *code = &frame->method->code;
    int64_t target = instruction_target(&operation->instruction, 0);
    machine->top = frame->bottom;
    for (size_t i = 0; i < code->clause_count && machine_runs(machine); i++) {
        const Clause *clause = &code->clauses[i];
        if (clause->kind == CLAUSE_FINALLY && protects(clause, frame->offset) &&
            !protects(clause, target))
            frame_run(machine, frame, handler_of(clause));
    }
    if (machine_runs(machine))
        frame_jump(machine, target);
}

INSTRUCTION(endfinally)
{
    machine->frame->has_left = true;
}

INSTRUCTION(endfilter)
{
    machine->frame->result = machine_pop(machine);
    machine->frame->has_left = true;
}
