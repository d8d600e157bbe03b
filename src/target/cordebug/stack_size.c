#include "target/cordebug/stack_size.h"

#include "target/cordebug/process_private.h"

bool clr_process_enlarges_stacks(const ClrProcess *process)
{
    return process->enlarges_stacks;
}

uint64_t clr_enlarged_stack_size(const ClrProcess *process, uint64_t size)
{
    return stack_size_enlarge(process->id, size);
}

uint64_t clr_default_stack_size(const ClrProcess *process)
{
    return main_stack_default_size(&process->main_stack);
}

static ClrRange find_main_stack(const ClrProcess *process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Mappings mappings = {0};
    clr_list_mappings(process, &arena, &mappings);
    VECTOR_EACH (mapping, &mappings)
        if (strcmp(mapping->name, "[stack]") == 0)
            return mapping->range;
    return (ClrRange){0};
}

/* The runtime does the write in its own process, which stretches the stack as a call would. If that
 * fails, the limit has to stay. */
void main_stack_settle(ClrProcess *process)
{
    MainStack *stack = &process->main_stack;
    if (!stack->enlarged)
        return;
    ClrRange range = find_main_stack(process);
    size_t written = 0;
    if (range.size && range.size < stack->enlarged)
        COM_CALL(ICorDebugProcess, WriteMemory, process->controller,
                 range.start + range.size - stack->enlarged, 1, "", &written);
    if (written)
        main_stack_restore_limit(stack, process->id);
    stack->enlarged = 0;
}
