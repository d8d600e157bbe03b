#include "target/launch/stack_limit.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/system.h"

enum {
    GROWTH = 32,
    LARGEST_GROWN_SIZE = 1 << 30,
    USUAL_SIZE = 8 << 20,
    SHARE_OF_MEMORY = 4, /* The kernel refuses a mapping that could never fit. */
};

/* Whether address space is limited. A stack then counts in full, used or not, and a larger stack
 * could keep a thread from starting. */
static bool is_memory_rationed(ProcessId process)
{
    CLEANUP(descriptor_release)
    int file = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    char mode = 0;
    struct rlimit space, data;
    return (read(file, &mode, 1) == 1 && mode == '2') ||
           prlimit(process, RLIMIT_AS, NULL, &space) != 0 || space.rlim_cur != RLIM_INFINITY ||
           prlimit(process, RLIMIT_DATA, NULL, &data) != 0 || data.rlim_cur != RLIM_INFINITY;
}

uint64_t stack_size_enlarge(ProcessId process, uint64_t size)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    uint64_t largest = MINIMUM(memory / SHARE_OF_MEMORY >> 20 << 20, LARGEST_GROWN_SIZE);
    return size >= largest || is_memory_rationed(process) ? size : MINIMUM(size * GROWTH, largest);
}

void main_stack_enlarge(MainStack *stack, ProcessId process)
{
    struct rlimit limit;
    if (prlimit(process, RLIMIT_STACK, NULL, &limit) != 0)
        return;
    stack->soft_limit = limit.rlim_cur;
    stack->hard_limit = limit.rlim_max;
    limit.rlim_cur = MINIMUM(stack_size_enlarge(process, limit.rlim_cur), limit.rlim_max);
    if (limit.rlim_cur > stack->soft_limit && prlimit(process, RLIMIT_STACK, &limit, NULL) == 0)
        stack->enlarged = limit.rlim_cur;
}

void main_stack_restore_limit(const MainStack *stack, ProcessId process)
{
    prlimit(process, RLIMIT_STACK, &(struct rlimit){stack->soft_limit, stack->hard_limit}, NULL);
}

uint64_t main_stack_default_size(const MainStack *stack)
{
    uint64_t limit = stack->soft_limit;
    return limit && limit != RLIM_INFINITY ? limit : USUAL_SIZE;
}
