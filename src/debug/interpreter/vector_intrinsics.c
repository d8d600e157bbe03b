/* The machine has no vector instructions. The framework gives the same results without them, so it
 * is told that the processor has none. That fails for a SearchValues that the process has made,
 * whose type and tables were chosen for the real processor. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"

static bool is_search_in_process(const Activation *frame)
{
    const LoadedMethod *method = frame->method;
    Definition owner = method->owner->definition;
    Span name = metadata_string(owner.metadata, TYPE_DEF_NAME, owner.row);
    return method->has_this && loaded_is_reference(method->owner) &&
           address_is_in_process(frame->arguments[0].bits) &&
           span_search(name, SPAN("SearchValues")) < name.size;
}

/* Any caller but the framework must get the processor's real answer. */
bool intrinsic_has_instructions(IntrinsicCall *call)
{
    const Activation *caller = call->machine->frame->caller;
    if (call->method->code.operation_count || !caller ||
        !module_is_framework(caller->method->method.member.module))
        return false;
    for (; caller && module_is_framework(caller->method->method.member.module);
         caller = caller->caller)
        if (is_search_in_process(caller))
            return false;
    return give_bits(call, false);
}

/* The runtime chooses the size of a Vector<T> when it loads the type. */
bool intrinsic_vector_count(IntrinsicCall *call)
{
    if (!address_is_in_process(loaded_method_table(call->machine, call->method->owner)))
        machine_needs_runtime(call->machine, "the size of the processor's vectors");
    return false;
}

/* The framework throws UnreachableException where the machine has denied having vector instructions
 * that the code knows to be there. */
bool intrinsic_unreachable(IntrinsicCall *call)
{
    const Activation *caller = call->machine->frame->caller;
    if (caller && module_is_framework(caller->method->method.member.module))
        machine_needs_runtime(call->machine, "vector instructions");
    return false;
}

static bool set_contains(const IntrinsicCall *call, LoadedMethod *contains, StackValue item)
{
    machine_push(call->machine, call->arguments[0]);
    machine_push(call->machine, item);
    machine_call_virtual(call->machine, contains);
    return machine_pop(call->machine).bits;
}

/* A search through a span asks the SearchValues about one item at a time. */
bool intrinsic_search_values(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    Member member;
    if (call->method->argument_count != 2 || !is_search_in_process(machine->frame) ||
        !member_find(machine->session, call->method->owner->type, MEMBER_METHOD,
                     SPAN("ContainsCore"), &member))
        return false;
    LoadedMethod *contains = method_load(machine, &member, (TypeList){0});
    LoadedType *item =
        type_load_storage(machine, type_inner(call->method->method.signature.parameters.items[0]));
    /* A SearchValues<string> looks for whole strings in a span of characters. */
    if (!contains ||
        item != type_load_storage(machine, contains->method.signature.parameters.items[0]))
        return false;
    Span name = call->method->method.member.name;
    bool is_backwards = span_starts_with(name, SPAN("Last"));
    bool is_wanted = !span_ends_with(name, SPAN("Except"));
    uint64_t first = machine_read_pointer(machine, argument_bits(call, 1));
    uint64_t count = machine_read(machine, argument_bits(call, 1) + POINTER_SIZE, sizeof(uint32_t));
    uint64_t found = UINT64_MAX;
    for (uint64_t i = 0; i < count && found == UINT64_MAX && machine_runs(machine); i++) {
        uint64_t index = is_backwards ? count - 1 - i : i;
        StackValue value = variable_load(machine, item, first + index * loaded_size(machine, item));
        found = set_contains(call, contains, value) == is_wanted ? index : found;
    }
    return give_bits(call, span_starts_with(name, SPAN("Contains")) ? found != UINT64_MAX : found);
}
