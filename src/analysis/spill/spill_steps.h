/* Finds the runs of instructions that must stay adjacent, with no spilling between them. */
#pragma once

#include "analysis/typing/typing.h"

/* The last instruction of the step that begins with `first`, which is usually `first` itself. */
const TypedInstruction *spill_step_end(const Typing *typing, const TypedInstruction *first);

bool spill_step_is_tail_call(const TypedInstruction *first);
