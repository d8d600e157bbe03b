/* The loop over a method's instructions, and the instructions for its variables and branches. */
#include "debug/interpreter/execute.h"

#include "debug/interpreter/objects.h"
#include "syntax/literal.h"

enum {
    STEPS_BETWEEN_TIME_CHECKS = 1 << 14
};

static const struct {
    InstructionHandler *run;
    int detail;
} handlers[OPCODE_LIMIT] = {
#define RUNS(opcode, handler, detail) [OP_##opcode] = {run_##handler, detail},
#include "debug/interpreter/instructions.def"
};

static void step(Machine *machine, Activation *frame)
{
    const MethodCode *code = &frame->method->code;
    if (frame->next >= code->operation_count) {
        machine_give_up(machine, "its IL is invalid");
        return;
    }
    ResolvedInstruction *operation = &code->operations[frame->next++];
    const Instruction *instruction = &operation->instruction;
    frame->offset = instruction->offset;
    if (machine->top == frame->bottom)
        machine->stack_pointer = frame->temporaries;
    if (handlers[instruction->opcode].run)
        handlers[instruction->opcode].run(machine, operation, handlers[instruction->opcode].detail);
    else
        machine_give_up(machine, "it has the instruction %.*s",
                        SPAN_ARGS(instruction->info->mnemonic));
    if (++machine->steps % STEPS_BETWEEN_TIME_CHECKS == 0)
        machine_check_time(machine);
}

/* A handler or a filter gets an evaluation stack above all that is in use. */
void frame_run(Machine *machine, Activation *frame, IlRange range)
{
    Activation outer = *frame, *running = machine->frame;
    machine->frame = frame;
    frame->bottom = machine->top - (frame->is_in_filter && machine->top > machine->values);
    frame->temporaries = machine->stack_pointer;
    frame->next_clause = 0;
    frame_jump(machine, range.start);
    if (++machine->depth > DEEPEST_CALL)
        machine_give_up(machine, "its calls nest too deeply");
    while (machine_runs(machine) && !frame->has_left) {
        step(machine, frame);
        if (machine->state == MACHINE_FAULTED)
            machine_raise_fault(machine);
        if (machine->state == MACHINE_THROWING)
            frame_unwind(machine, frame, range);
    }
    machine->depth--;
    machine->top = frame->bottom;
    machine->frame = running;
    frame->has_left = false;
    frame->bottom = outer.bottom;
    frame->temporaries = outer.temporaries;
    if (machine_runs(machine)) {
        frame->offset = outer.offset;
        frame->next = outer.next;
        frame->next_clause = outer.next_clause;
    }
}

void frame_jump(Machine *machine, int64_t offset)
{
    const MethodCode *code = &machine->frame->method->code;
    if (offset >= 0 && offset < code->size && code->indexes[offset])
        machine->frame->next = code->indexes[offset] - 1;
    else
        machine_give_up(machine, "its IL is invalid");
}

/* Variables. */

typedef struct VariablePlace {
    LoadedType *storage;
    uint64_t address;
} VariablePlace;

static VariablePlace find_variable(Machine *machine, const ResolvedInstruction *operation,
                                   int number, bool is_local)
{
    const Activation *frame = machine->frame;
    const MethodCode *code = &frame->method->code;
    uint32_t index =
        (number == FROM_OPERAND ? (uint32_t)operation->instruction.operand : (uint32_t)number) +
        (is_local ? frame->method->argument_count : 0);
    if (index < code->variable_count)
        return (VariablePlace){code->variables[index].storage,
                               frame->variables + code->variables[index].offset};
    machine_give_up(machine, "its IL is invalid");
    return (VariablePlace){machine->object, 0};
}

static void load(Machine *machine, VariablePlace variable)
{
    machine_push(machine, variable_load(machine, variable.storage, variable.address));
}

static void store(Machine *machine, VariablePlace variable)
{
    variable_store(machine, variable.storage, variable.address, machine_pop(machine));
}

INSTRUCTION(load_argument)
{
    load(machine, find_variable(machine, operation, detail, false));
}

INSTRUCTION(load_local)
{
    load(machine, find_variable(machine, operation, detail, true));
}

INSTRUCTION(store_argument)
{
    store(machine, find_variable(machine, operation, detail, false));
}

INSTRUCTION(store_local)
{
    store(machine, find_variable(machine, operation, detail, true));
}

INSTRUCTION(variable_address)
{
    machine_push(machine,
                 stack_int64(find_variable(machine, operation, FROM_OPERAND, detail).address));
}

/* The block lasts as long as the frame, so the temporaries go on after it. */
INSTRUCTION(localloc)
{
    uint64_t block = machine_allocate_on_stack(machine, machine_pop(machine).bits);
    machine->frame->temporaries = machine->stack_pointer;
    machine_push(machine, stack_int64(block));
}

/* Constants and the stack. */

INSTRUCTION(nothing)
{
}

INSTRUCTION(small_constant)
{
    machine_push(machine, stack_int32((uint64_t)detail));
}

INSTRUCTION(constant)
{
    uint64_t bits = (uint64_t)operation->instruction.operand;
    if (detail == HOLDS_FLOAT32 || detail == HOLDS_FLOAT64) {
        unsigned size = operand_size(operation->instruction.info->operand);
        machine_push(machine, stack_real(detail, float_from_bits(bits, size)));
    } else {
        machine_push(machine, detail == HOLDS_INT32 ? stack_int32(bits) : stack_int64(bits));
    }
}

INSTRUCTION(dup)
{
    const StackValue *top = machine_peek(machine, 1);
    if (top)
        machine_push(machine, *top);
}

INSTRUCTION(pop)
{
    machine_pop(machine);
}

/* Branches. */

INSTRUCTION(ret)
{
    if (machine->frame->method->result)
        machine->frame->result = machine_pop(machine);
    machine->frame->has_left = true;
}

INSTRUCTION(branch)
{
    frame_jump(machine, instruction_target(&operation->instruction, 0));
}

INSTRUCTION(branch_on_truth)
{
    if ((machine_pop(machine).bits != 0) == detail)
        run_branch(machine, operation, 0);
}

INSTRUCTION(switch)
{
    uint32_t index = (uint32_t)machine_pop(machine).bits;
    if (index < instruction_target_count(&operation->instruction))
        frame_jump(machine, instruction_target(&operation->instruction, index));
}
