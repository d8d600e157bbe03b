#include "debug/interpreter/passing.h"

#include "debug/interpreter/objects.h"
#include "debug/values/simulation.h"

/* Copies a number or a struct into the heap, and gives its address there. */
static uint64_t copy_plain(Machine *machine, const Value *value, LoadedType *type)
{
    uint32_t size = loaded_size(machine, type);
    uint64_t copy = machine_allocate(machine, size);
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (value->kind == VALUE_SCALAR) {
        value_scalar_bytes(value, buffer_extend(&bytes, TARGET_SMALL_SIZE));
        bytes.size = MINIMUM(bytes.size, size);
    } else if (value->simulated) {
        machine_read_bytes(machine, simulated_address(value->simulated), size, &bytes);
    } else if (!target_value_bytes(value->handle, &bytes) || bytes.size > size) {
        machine_give_up(machine, "a value that it needs is unavailable");
    }
    machine_write_bytes(machine, copy, buffer_span(&bytes));
    return copy;
}

static uint64_t pass_reference(Machine *machine, const Value *value)
{
    if (value->kind < VALUE_NULL)
        machine_give_up(machine, "a value that it needs is unavailable");
    if (value->kind <= VALUE_NULL)
        return 0;
    if (target_value_is_reference(value->handle))
        return target_value_address(value->handle);
    if (type_is_value(value->type)) {
        LoadedType *type = type_load_whole(machine, value->type);
        return box_create(machine, type, copy_plain(machine, value, type));
    }
    return value->simulated ? simulated_address(value->simulated)
                            : string_create(machine, value->units);
}

/* The address of a new variable that holds the value. */
static uint64_t pass_variable(Machine *machine, const Value *value, LoadedType *storage)
{
    if (!loaded_is_reference(storage) && !storage->nullable_of)
        return copy_plain(machine, value, storage);
    uint64_t variable = machine_allocate(machine, loaded_size(machine, storage));
    if (storage->nullable_of)
        nullable_store(machine, storage, variable, pass_reference(machine, value));
    else
        machine_write_pointer(machine, variable, pass_reference(machine, value));
    return variable;
}

StackValue pass_value(Machine *machine, const Value *value, const Type *declared)
{
    LoadedType *storage = type_load_storage(machine, type_without_by_ref(declared));
    uint64_t variable = pass_variable(machine, value, storage);
    return declared->element == ELEMENT_BY_REF ? stack_int64(variable)
                                               : variable_load(machine, storage, variable);
}

StackValue pass_this(Machine *machine, const Value *self, LoadedType *owner)
{
    return stack_int64(loaded_is_reference(owner) ? pass_reference(machine, self)
                                                  : pass_variable(machine, self, owner));
}
