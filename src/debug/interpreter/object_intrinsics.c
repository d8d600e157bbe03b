/* The intrinsics for strings, arrays and objects. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"
#include "target/heap.h"

bool intrinsic_allocate_string(IntrinsicCall *call)
{
    uint64_t length = argument_bits(call, call->method->argument_count - 1);
    return give_bits(call, string_allocate(call->machine, length));
}

/* Arrays. */

static bool give_new_array(IntrinsicCall *call, StackValue length)
{
    LoadedType *type = type_load_vector(call->machine, intrinsic_type_argument(call, 0));
    return give_bits(call,
                     machine_runs(call->machine) ? array_create(call->machine, type, &length) : 0);
}

bool intrinsic_allocate_array(IntrinsicCall *call)
{
    return give_new_array(call, call->arguments[0]);
}

/* Allocates a new array, because the pool's own IL needs the processor number and the GC. */
bool intrinsic_rent_array(IntrinsicCall *call)
{
    enum {
        SHORTEST = 16
    };
    int64_t wanted = (int64_t)argument_bits(call, 1), length = SHORTEST;
    while (length < wanted)
        length *= 2;
    return wanted > 0 && give_new_array(call, stack_int64((uint64_t)length));
}

bool intrinsic_array_data(IntrinsicCall *call)
{
    return give_bits(call, array_item_at(call->machine, argument_bits(call, 0), 0));
}

static LoadedType *reference_items_of(Machine *machine, uint64_t array)
{
    const LoadedType *type = array ? loaded_type_of_object(machine, array) : NULL;
    return type && type->type->element == ELEMENT_VECTOR && loaded_is_reference(type->arguments[0])
               ? type->arguments[0]
               : NULL;
}

/* Array.Copy leaves arrays of different types to the runtime. */
bool intrinsic_copy_references(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    bool has_starts = call->method->argument_count >= 5;
    uint64_t from = argument_bits(call, 0), to = argument_bits(call, has_starts ? 2 : 1);
    uint64_t from_start = has_starts ? argument_bits(call, 1) : 0;
    uint64_t to_start = has_starts ? argument_bits(call, 3) : 0;
    uint64_t count = argument_bits(call, has_starts ? 4 : 2);
    LoadedType *from_item = reference_items_of(machine, from);
    LoadedType *to_item = reference_items_of(machine, to);
    if (!from_item || !to_item || !loaded_is_a(machine, from_item, to_item) ||
        (from_start | to_start | count) > INT32_MAX ||
        from_start + count > object_length(machine, from) ||
        to_start + count > object_length(machine, to))
        return false;
    machine_copy(machine, array_item_at(machine, to, to_start),
                 array_item_at(machine, from, from_start), count * POINTER_SIZE);
    return true;
}

static LoadedField *field_of_handle(const IntrinsicCall *call, unsigned argument)
{
    return machine_handle_record(
        call->machine, HANDLE_OF_FIELD,
        machine_read_pointer(call->machine, argument_bits(call, argument)));
}

bool intrinsic_initialise_array(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedField *data = field_of_handle(call, 1);
    uint64_t array = argument_bits(call, 0), start = array_item_at(machine, array, 0);
    uint64_t size = array_item_at(machine, array, object_length(machine, array)) - start;
    if (!data || size > loaded_size(machine, data->storage))
        return false;
    machine_copy(machine, start, static_address(machine, data), size);
    return true;
}

/* A span is an address and then a length. */
bool intrinsic_create_span(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedField *data = field_of_handle(call, 0);
    if (!data)
        return false;
    uint64_t span = machine_allocate_on_stack(machine, UINT64_C(2) * POINTER_SIZE);
    machine_write_pointer(machine, span, static_address(machine, data));
    machine_write_pointer(machine, span + POINTER_SIZE,
                          loaded_size(machine, data->storage) /
                              loaded_size(machine, intrinsic_type_argument(call, 0)));
    return give(call, (StackValue){HOLDS_STRUCT, .bits = span});
}

/* Get, Set and Address. */
bool intrinsic_array_method(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedType *item = call->method->owner->arguments[0];
    uint64_t array = argument_bits(call, 0);
    bool sets = method_is_named(call->method, "Set");
    if (call->method->argument_count != 1 + call->method->owner->type->number + sets ||
        !loaded_is_a(machine, loaded_type_of_object(machine, array), call->method->owner))
        return false;
    uint64_t address = array_item(machine, array, call->arguments + 1);
    if (!sets)
        return give(call, method_is_named(call->method, "Get")
                              ? variable_load(machine, item, address)
                              : stack_int64(address));
    StackValue value = call->arguments[call->method->argument_count - 1];
    if (loaded_is_reference(item))
        array_check_store(machine, array, value.bits);
    variable_store(machine, item, address, value);
    return true;
}

/* Objects. */

bool intrinsic_method_table(IntrinsicCall *call)
{
    return give_bits(call, machine_read_pointer(call->machine, argument_bits(call, 0)));
}

bool intrinsic_has_items(IntrinsicCall *call)
{
    const LoadedType *type = loaded_type_of_object(call->machine, argument_bits(call, 0));
    return give_bits(call, type == call->machine->string || type_is_array(type->type));
}

/* Any number will do for an object that the program will never see. */
bool intrinsic_hash_code(IntrinsicCall *call)
{
    enum {
        HASH_CODE_LIMIT = 1 << 26
    };
    uint64_t object = argument_bits(call, 0);
    if (!address_is_in_process(object))
        return give_bits(call, object / POINTER_SIZE % (HASH_CODE_LIMIT - 1) + 1);
    uint32_t code = object ? target_hash_code(call->machine->session->target, object) : 0;
    return (code || !object) && give_bits(call, code);
}

bool intrinsic_clone(IntrinsicCall *call)
{
    return give_bits(call, object_clone(call->machine, argument_bits(call, 0)));
}

/* This is `new T()`. */
bool intrinsic_create_instance(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    if (!call->method->method.type_arguments.count)
        return false;
    LoadedType *type = intrinsic_type_argument(call, 0);
    MethodInstance constructor;
    Error ignored;
    if (method_find(machine->session, type->type, ".ctor", "", &constructor, &ignored) &&
        type_equal(constructor.member.owner, type->type)) {
        machine_construct(machine, method_load(machine, &constructor.member, (TypeList){0}));
        return give(call, machine_pop(machine));
    }
    uint64_t blank = machine_allocate_on_stack(machine, loaded_size(machine, type));
    return !loaded_is_reference(type) && give(call, variable_load(machine, type, blank));
}
