/* The instructions between which nothing may be stored. */
#pragma once

#include "analysis/typing/typing.h"

/* The last instruction of the step that begins with `first`; most often that itself. */
const TypedInstruction *spill_step_end(const Typing *typing, const TypedInstruction *first);

bool spill_step_is_tail_call(const TypedInstruction *first);
