#include "target/cordebug/stack_size.h"

#include <fcntl.h>
#include <unistd.h>

#include "os/stream.h"
#include "target/cordebug/process_private.h"

enum {
    GROWTH = 32,
    LARGEST_GROWN_SIZE = 1 << 30,
    USUAL_SIZE = 8 << 20,
    SHARE_OF_MEMORY = 4, /* The kernel refuses a mapping that could never fit. */
};

/* Then a stack counts in full, used or not, and a larger one could keep a thread from starting. */
static bool is_memory_rationed(pid_t process)
{
    CLEANUP(stream_close) int file = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    char mode = 0;
    struct rlimit space, data;
    return (read(file, &mode, 1) == 1 && mode == '2') ||
           prlimit(process, RLIMIT_AS, NULL, &space) != 0 || space.rlim_cur != RLIM_INFINITY ||
           prlimit(process, RLIMIT_DATA, NULL, &data) != 0 || data.rlim_cur != RLIM_INFINITY;
}

static uint64_t enlarge(pid_t process, uint64_t size)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    uint64_t largest = MINIMUM(memory / SHARE_OF_MEMORY >> 20 << 20, LARGEST_GROWN_SIZE);
    return size >= largest || is_memory_rationed(process) ? size : MINIMUM(size * GROWTH, largest);
}

bool clr_process_enlarges_stacks(const ClrProcess *process)
{
    return process->enlarges_stacks;
}

uint64_t clr_enlarged_stack_size(const ClrProcess *process, uint64_t size)
{
    return enlarge(process->id, size);
}

uint64_t clr_default_stack_size(const ClrProcess *process)
{
    uint64_t limit = process->main_stack.original.rlim_cur;
    return limit && limit != RLIM_INFINITY ? limit : USUAL_SIZE;
}

void main_stack_enlarge(MainStack *stack, pid_t process)
{
    if (prlimit(process, RLIMIT_STACK, NULL, &stack->original) != 0)
        return;
    struct rlimit raised = stack->original;
    raised.rlim_cur = MINIMUM(enlarge(process, raised.rlim_cur), raised.rlim_max);
    if (raised.rlim_cur > stack->original.rlim_cur &&
        prlimit(process, RLIMIT_STACK, &raised, NULL) == 0)
        stack->enlarged = raised.rlim_cur;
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
        prlimit(process->id, RLIMIT_STACK, &stack->original, NULL);
    stack->enlarged = 0;
}
