/* How large the system lets the stacks of a launched program be. */
#pragma once

#include "target/launch/processes.h"

/* A much larger size for a thread's stack, if the process can afford that; or else `size`. */
uint64_t stack_size_enlarge(ProcessId process, uint64_t size);

/* The main thread's stack grows up to the process's limit, which its children would inherit. So the
 * limit is raised before the runtime starts. Once the runtime has read it, the stack is grown that
 * far and the limit is restored. A zeroed MainStack is left alone. */
typedef struct MainStack {
    uint64_t soft_limit, hard_limit; /* As they were. */
    uint64_t enlarged;               /* Zero unless the limit is raised. */
} MainStack;

void main_stack_enlarge(MainStack *stack, ProcessId process);
void main_stack_restore_limit(const MainStack *stack, ProcessId process);

/* What a thread gets if nothing else is asked for. */
uint64_t main_stack_default_size(const MainStack *stack);
