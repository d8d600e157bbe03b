/* Spilling rewrites a method so that the evaluation stack is empty between instructions: each loads
 * its operands from locals, and stores its result in a local. The JIT then keeps a sequence point
 * (a "stop") at every instruction, and a debugger can read every stack slot. */
#pragma once

#include "analysis/typing/typing.h"

/* The runtime's special IL offset for a prolog. It marks the code that stores a handler's
 * exception. */
#define SPILL_PROLOG ((uint32_t)-2)

/* An instruction's IL offset in the original body and in the spilled body. */
typedef struct SpillPoint {
    uint32_t original, spilled;
} SpillPoint;

typedef struct Spill {
    Buffer body;   /* With a fat header, in which the token of the locals is left zero. */
    Buffer locals; /* The locals' signature. The method's original locals come first. */
    uint32_t code_size;

    /* In offset order. Unreachable instructions have no point, nor do those that must stay in one
     * step with the instruction before them (see spill_steps.h). */
    VECTOR(SpillPoint) points;
    Map slots;
} Spill;

/* Infers the stack types of a method's body, and fills in a zeroed Spill. The Spill can be released
 * even after a failure. */
MUST_CHECK bool spill_method(Spill *spill, Typing *typing, uint32_t method, Span bytes,
                             Error *error);
void spill_deinit(Spill *spill);

/* The number of the local that holds a slot. */
uint32_t spill_local(const Spill *spill, const StackSlot *slot);

/* Whether the debugger can stop at this offset of the original body. */
bool spill_has_stop(const Spill *spill, uint32_t offset);
