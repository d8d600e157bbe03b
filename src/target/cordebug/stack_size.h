/* Larger stacks for a launched program, whose frames grow when they are rewritten or not optimised.
 * A stack takes memory only as far as it is used, so the margin can be wide. */
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "target/cordebug/handles.h"

/* Whether the program was launched to have them. */
bool clr_process_enlarges_stacks(const ClrProcess *process);

/* The size to give a thread that would have `size` alone. It is never smaller. */
uint64_t clr_enlarged_stack_size(const ClrProcess *process, uint64_t size);

/* What a thread of the program gets if nothing else is asked for. */
uint64_t clr_default_stack_size(const ClrProcess *process);

/* The main thread's stack grows up to the process's limit, which its
 * children would inherit. So the limit is raised before the runtime starts; and once that has noted
 * it, the stack is stretched that far and the limit put back. A zeroed MainStack is left alone. */
typedef struct MainStack {
    struct rlimit original;
    uint64_t enlarged; /* Zero unless the limit is raised. */
} MainStack;

void main_stack_enlarge(MainStack *stack, pid_t process);

/* For this folder. The process must stand still. */
void main_stack_settle(ClrProcess *process);
