/* What one instruction does to the stack (ECMA-335 III). */
#pragma once

#include "analysis/typing/typing.h"

/* Fills in `pops` and `after` from `before`. */
FlowFaultKind effect_apply(Typing *typing, TypedInstruction *typed);

const StackSlot *stack_push(Typing *typing, const StackSlot *stack, const StackType *type);
