/* The instructions for memory, fields, arrays, boxes and casts. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"
#include "debug/values/type_text.h"

/* Memory. `detail` is what the variable holds, unless the operand is its type. */

static StackValue load(Machine *machine, ResolvedInstruction *operation, int detail,
                       uint64_t address)
{
    return detail == FROM_OPERAND
               ? variable_load(machine, operation_type(machine, operation), address)
               : element_load(machine, detail, address);
}

static void store(Machine *machine, ResolvedInstruction *operation, int detail, uint64_t address,
                  StackValue value)
{
    if (detail == FROM_OPERAND)
        variable_store(machine, operation_type(machine, operation), address, value);
    else
        element_store(machine, detail, address, value);
}

static uint32_t operand_type_size(Machine *machine, ResolvedInstruction *operation)
{
    return loaded_size(machine, operation_type(machine, operation));
}

INSTRUCTION(load_indirect)
{
    machine_push(machine, load(machine, operation, detail, machine_pop(machine).bits));
}

INSTRUCTION(store_indirect)
{
    StackValue value = machine_pop(machine);
    store(machine, operation, detail, machine_pop(machine).bits, value);
}

INSTRUCTION(cpobj)
{
    uint64_t from = machine_pop(machine).bits, to = machine_pop(machine).bits;
    machine_copy(machine, to, from, operand_type_size(machine, operation));
}

INSTRUCTION(initobj)
{
    machine_fill(machine, machine_pop(machine).bits, 0, operand_type_size(machine, operation));
}

INSTRUCTION(cpblk)
{
    uint32_t size = (uint32_t)machine_pop(machine).bits;
    uint64_t from = machine_pop(machine).bits, to = machine_pop(machine).bits;
    machine_copy(machine, to, from, size);
}

INSTRUCTION(initblk)
{
    uint32_t size = (uint32_t)machine_pop(machine).bits;
    uint8_t byte = (uint8_t)machine_pop(machine).bits;
    machine_fill(machine, machine_pop(machine).bits, byte, size);
}

INSTRUCTION(sizeof)
{
    machine_push(machine, stack_int32(operand_type_size(machine, operation)));
}

/* Fields. `detail` says whether the instruction takes an object, which a static field ignores. */

static uint64_t pop_field_address(Machine *machine, LoadedField *field, bool takes_object)
{
    uint64_t object = takes_object ? machine_pop(machine).bits : 0;
    return member_is_static(&field->member) ? static_address(machine, field)
                                            : machine_not_null(machine, object) + field->offset;
}

INSTRUCTION(load_field)
{
    LoadedField *field = operation_field(machine, operation);
    if (field)
        machine_push(machine, variable_load(machine, field->storage,
                                            pop_field_address(machine, field, detail)));
}

INSTRUCTION(field_address)
{
    LoadedField *field = operation_field(machine, operation);
    if (field)
        machine_push(machine, stack_int64(pop_field_address(machine, field, detail)));
}

INSTRUCTION(store_field)
{
    LoadedField *field = operation_field(machine, operation);
    StackValue value = machine_pop(machine);
    if (field)
        variable_store(machine, field->storage, pop_field_address(machine, field, detail), value);
}

/* Arrays. */

static uint64_t pop_item_address(Machine *machine, uint64_t *array)
{
    uint64_t index = machine_pop(machine).bits;
    *array = machine_pop(machine).bits;
    return vector_item(machine, *array, index);
}

INSTRUCTION(load_item)
{
    uint64_t array;
    machine_push(machine, load(machine, operation, detail, pop_item_address(machine, &array)));
}

INSTRUCTION(store_item)
{
    StackValue value = machine_pop(machine);
    uint64_t array, address = pop_item_address(machine, &array);
    if (detail == FROM_OPERAND ? loaded_is_reference(operation_type(machine, operation))
                               : detail == ELEMENT_OBJECT)
        array_check_store(machine, array, value.bits);
    store(machine, operation, detail, address, value);
}

INSTRUCTION(ldelema)
{
    uint64_t array, address = pop_item_address(machine, &array);
    const LoadedType *wanted = operation_type(machine, operation);
    bool only_reads = machine->frame->next > 1 && operation[-1].instruction.opcode == OP_READONLY;
    if (machine_runs(machine) && loaded_is_reference(wanted) && !only_reads &&
        loaded_type_of_object(machine, array)->arguments[0] != wanted)
        machine_fault(machine, "ArrayTypeMismatchException");
    machine_push(machine, stack_int64(address));
}

INSTRUCTION(ldlen)
{
    machine_push(machine, stack_int64(object_length(machine, machine_pop(machine).bits)));
}

INSTRUCTION(newarr)
{
    if (!operation->resolved) {
        LoadedType *array_type = type_load_vector(machine, operation_type(machine, operation));
        operation->resolved = machine_runs(machine) ? array_type : NULL;
    }
    StackValue length = machine_pop(machine);
    if (operation->resolved)
        machine_push(machine, stack_int64(array_create(machine, operation->resolved, &length)));
}

/* Tokens. */

INSTRUCTION(ldstr)
{
    const Metadata *metadata = debug_module_metadata(machine->frame->method->method.member.module);
    Span units;
    if (metadata_user_string(metadata, (Token)operation->instruction.operand, &units))
        machine_push(machine, stack_int64(string_literal(machine, units)));
    else
        machine_give_up(machine, "its IL is invalid");
}

/* A RuntimeTypeHandle holds the System.Type. Only intrinsics can read our RuntimeFieldHandle. */
INSTRUCTION(ldtoken)
{
    Table table = token_table((Token)operation->instruction.operand);
    uint64_t handle = machine_allocate_on_stack(machine, POINTER_SIZE), content = 0;
    if (table == TABLE_FIELD)
        content = machine_new_handle(machine, HANDLE_OF_FIELD, operation_field(machine, operation));
    else if (table == TABLE_TYPE_DEF || table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC)
        content = type_object(machine, operation_type(machine, operation));
    else
        machine_needs_runtime(machine, "reflection");
    machine_write_pointer(machine, handle, content);
    machine_push(machine, (StackValue){HOLDS_STRUCT, .bits = handle});
}

/* Boxes and casts. */

INSTRUCTION(box)
{
    LoadedType *type = operation_type(machine, operation);
    uint64_t copy = machine_allocate_on_stack(machine, loaded_size(machine, type));
    variable_store(machine, type, copy, machine_pop(machine));
    machine_push(machine, stack_int64(box_create(machine, type, copy)));
}

/* Gives up instead of throwing InvalidCastException, whose message only the runtime can word. */
static void fail_cast(Machine *machine, const LoadedType *type, const LoadedType *wanted)
{
    Arena *arena = &machine->session->arena;
    machine_give_up(machine, "it casts a %s to %s", type_text(arena, type->type),
                    type_text(arena, wanted->type));
}

/* An enum and its underlying type stand for each other. */
static void check_box(Machine *machine, uint64_t box, const LoadedType *wanted)
{
    const LoadedType *type = loaded_type_of_object(machine, box);
    if (type != wanted &&
        !((loaded_is_enum(type) || loaded_is_enum(wanted)) && type->held_as == wanted->held_as))
        fail_cast(machine, type, wanted);
}

static uint64_t unbox(Machine *machine, uint64_t box, LoadedType *type)
{
    if (!type->nullable_of) {
        check_box(machine, box, type);
        return box + BOX_CONTENT_OFFSET;
    }
    if (box)
        check_box(machine, box, type->nullable_of);
    uint64_t nullable = machine_allocate(machine, loaded_size(machine, type));
    nullable_store(machine, type, nullable, box);
    return nullable;
}

INSTRUCTION(unbox)
{
    uint64_t box = machine_pop(machine).bits;
    machine_push(machine, stack_int64(unbox(machine, box, operation_type(machine, operation))));
}

INSTRUCTION(cast)
{
    LoadedType *wanted = operation_type(machine, operation);
    StackValue *object = machine_peek(machine, 1);
    LoadedType *type = object && object->bits ? loaded_type_of_object(machine, object->bits) : NULL;
    if (!type || loaded_is_a(machine, type, wanted->nullable_of ? wanted->nullable_of : wanted))
        return;
    if (operation->instruction.opcode == OP_ISINST)
        object->bits = 0;
    else
        fail_cast(machine, type, wanted);
}

INSTRUCTION(unbox_any)
{
    LoadedType *type = operation_type(machine, operation);
    if (loaded_is_reference(type))
        run_cast(machine, operation, 0);
    else
        machine_push(machine,
                     variable_load(machine, type, unbox(machine, machine_pop(machine).bits, type)));
}
