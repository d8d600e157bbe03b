/* The garbage collector's handles, which weak references and ConditionalWeakTable are made of. A
 * handle is the address of a reference. The machine collects nothing, so each of its own is two
 * references in the overlay: the target, and for a DependentHandle the dependent. */
#include "debug/interpreter/intrinsics.h"

bool intrinsic_allocate_handle(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t handle = machine_allocate(machine, UINT64_C(2) * POINTER_SIZE);
    machine_write_pointer(machine, handle, argument_bits(call, 0));
    machine_write_pointer(machine, handle + POINTER_SIZE, argument_bits(call, 1));
    return give_bits(call, handle);
}

bool intrinsic_set_handle(IntrinsicCall *call)
{
    machine_write_pointer(call->machine, argument_bits(call, 0), argument_bits(call, 1));
    return true;
}

/* Handles only the machine's own DependentHandles. For the process's, only the runtime knows where
 * the dependent is stored. */
bool intrinsic_target_and_dependent(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t handle = argument_bits(call, 0);
    if (address_is_in_process(handle))
        return false;
    machine_write_pointer(machine, argument_bits(call, 1),
                          machine_read_pointer(machine, handle + POINTER_SIZE));
    return give_bits(call, machine_read_pointer(machine, handle));
}
