/* The intrinsics for addresses and memory. */
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"

static uint64_t item_size(const IntrinsicCall *call)
{
    return loaded_size(call->machine, intrinsic_type_argument(call, 0));
}

bool intrinsic_same_address(IntrinsicCall *call)
{
    return give(call, call->arguments[0]);
}

/* Add, Subtract, AddByteOffset and SubtractByteOffset. */
bool intrinsic_move_address(IntrinsicCall *call)
{
    Span name = call->method->method.member.name;
    uint64_t distance =
        argument_bits(call, 1) * (span_ends_with(name, SPAN("ByteOffset")) ? 1 : item_size(call));
    return give_bits(call, argument_bits(call, 0) +
                               (span_starts_with(name, SPAN("Add")) ? distance : -distance));
}

bool intrinsic_byte_offset(IntrinsicCall *call)
{
    return give_bits(call, argument_bits(call, 1) - argument_bits(call, 0));
}

bool intrinsic_compare_addresses(IntrinsicCall *call)
{
    uint64_t a = argument_bits(call, 0), b = argument_bits(call, 1);
    return give_bits(call, method_is_named(call->method, "AreSame")             ? a == b
                           : method_is_named(call->method, "IsAddressLessThan") ? a < b
                                                                                : a > b);
}

bool intrinsic_size_of(IntrinsicCall *call)
{
    return give_bits(call, item_size(call));
}

bool intrinsic_bit_cast(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedType *from = intrinsic_type_argument(call, 0), *to = intrinsic_type_argument(call, 1);
    if (loaded_size(machine, from) != loaded_size(machine, to) || loaded_is_reference(from) ||
        loaded_is_reference(to))
        return false;
    uint64_t copy = machine_allocate_on_stack(machine, loaded_size(machine, from));
    variable_store(machine, from, copy, call->arguments[0]);
    return give(call, variable_load(machine, to, copy));
}

bool intrinsic_read(IntrinsicCall *call)
{
    return give(call, variable_load(call->machine, intrinsic_type_argument(call, 0),
                                    argument_bits(call, 0)));
}

bool intrinsic_write(IntrinsicCall *call)
{
    variable_store(call->machine, intrinsic_type_argument(call, 0), argument_bits(call, 0),
                   call->arguments[1]);
    return true;
}

/* The generic Memmove counts items, and the others count bytes. */
bool intrinsic_copy_bytes(IntrinsicCall *call)
{
    uint64_t size = call->method->method.type_arguments.count ? item_size(call) : 1;
    machine_copy(call->machine, argument_bits(call, 0), argument_bits(call, 1),
                 argument_bits(call, 2) * size);
    return true;
}

bool intrinsic_fill_bytes(IntrinsicCall *call)
{
    machine_fill(call->machine, argument_bits(call, 0), (uint8_t)argument_bits(call, 1),
                 argument_bits(call, 2));
    return true;
}

bool intrinsic_clear_bytes(IntrinsicCall *call)
{
    machine_fill(call->machine, argument_bits(call, 0), 0, argument_bits(call, 1));
    return true;
}

/* Exchange, ExchangeAdd and CompareExchange. The float overloads call the integer ones. */
bool intrinsic_exchange(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedType *type = call->method->result;
    uint64_t address = argument_bits(call, 0), bits = argument_bits(call, 1);
    if (!type || call->arguments[1].holds > HOLDS_INT64)
        return false;
    StackValue old = variable_load(machine, type, address);
    if (method_is_named(call->method, "ExchangeAdd"))
        bits += old.bits;
    if (call->method->argument_count == 2 || old.bits == argument_bits(call, 2))
        variable_store(machine, type, address, stack_int64(bits));
    return give(call, old);
}
