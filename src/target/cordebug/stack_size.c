#include "target/stack_size.h"

#include "target/cordebug/process_private.h"

bool target_enlarges_stacks(const Target *target)
{
    return target->enlarges_stacks;
}

uint64_t target_enlarged_stack_size(const Target *target, uint64_t size)
{
    return stack_size_enlarge(target->id, size);
}

uint64_t target_default_stack_size(const Target *target)
{
    return main_stack_default_size(&target->main_stack);
}

static AddressRange find_main_stack(const Target *target)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Mappings mappings = {0};
    target_list_mappings(target, &arena, &mappings);
    VECTOR_EACH (mapping, &mappings)
        if (strcmp(mapping->name, "[stack]") == 0)
            return mapping->range;
    return (AddressRange){0};
}

/* Grows the main thread's stack by having the runtime write at its new far end, from inside the
 * process. If that fails, the raised stack limit has to stay. */
void main_stack_settle(Target *target)
{
    MainStack *stack = &target->main_stack;
    if (!stack->enlarged)
        return;
    AddressRange range = find_main_stack(target);
    size_t written = 0;
    if (range.size && range.size < stack->enlarged)
        COM_CALL(ICorDebugProcess, WriteMemory, target->controller,
                 range.start + range.size - stack->enlarged, 1, "", &written);
    if (written)
        main_stack_restore_limit(stack, target->id);
    stack->enlarged = 0;
}
