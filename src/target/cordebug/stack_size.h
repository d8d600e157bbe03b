/* Larger stacks for a launched program, whose frames grow when they are rewritten or not optimised.
 * A stack takes memory only as far as it is used, so the margin can be wide. */
#pragma once

#include "target/cordebug/handles.h"
#include "target/launch/stack_limit.h"

/* Whether the program was launched to have them. */
bool clr_process_enlarges_stacks(const ClrProcess *process);

/* The size to give a thread that would have `size` alone. It is never smaller. */
uint64_t clr_enlarged_stack_size(const ClrProcess *process, uint64_t size);

/* What a thread of the program gets if nothing else is asked for. */
uint64_t clr_default_stack_size(const ClrProcess *process);

/* For this folder: see MainStack. The process must stand still. */
void main_stack_settle(ClrProcess *process);
