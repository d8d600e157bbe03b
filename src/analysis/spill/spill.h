/* Rewrites a method so that the evaluation stack is empty between instructions: each loads its
 * operands from locals, and stores its result to one. The JIT then keeps a stop at every
 * instruction, and a debugger can read every slot. */
#pragma once

#include "analysis/typing/typing.h"

/* As an original offset, the runtime's mark for a prolog: where a handler stores its exception. */
#define SPILL_PROLOG ((uint32_t)-2)

/* Where the code for an instruction starts. */
typedef struct SpillPoint {
    uint32_t original, spilled;
} SpillPoint;

typedef struct Spill {
    Buffer body;   /* With a fat header, in which the token of the locals is left zero. */
    Buffer locals; /* Their signature. The method's own come first. */
    uint32_t code_size;

    /* In order. It lacks what cannot be reached, and what has to stay one step with the instruction
     * before it. */
    VECTOR(SpillPoint) points;
    Map slots;
} Spill;

/* Types a MethodDef row's body, and fills in a zeroed spill. That can be released after a failure
 * too. */
MUST_CHECK bool spill_method(Spill *spill, Typing *typing, uint32_t method, Span bytes,
                             Error *error);
void spill_deinit(Spill *spill);

/* The number of the local that holds a slot. */
uint32_t spill_local(const Spill *spill, const StackSlot *slot);

/* Whether there is a stop at this original offset. */
bool spill_has_stop(const Spill *spill, uint32_t offset);
