/* Larger stacks for a launched program, whose frames grow when they are rewritten or not optimised.
 * A stack takes memory only as far as it is used, so the margin can be wide. */
#pragma once

#include "target/handles.h"

/* Whether the program was launched with larger stacks. */
bool target_enlarges_stacks(const Target *target);

/* The stack size for a thread that would have `size` without the debugger. It is never smaller. */
uint64_t target_enlarged_stack_size(const Target *target, uint64_t size);

/* What a thread of the program gets if nothing else is asked for. */
uint64_t target_default_stack_size(const Target *target);
