/* The locals that hold spilled stack slots: one for each combination of depth and storage type. */
#pragma once

#include "analysis/spill/spill.h"

typedef struct SpillLocals {
    Spill *spill;
    uint32_t count;
    Buffer types;           /* The signatures of all the locals. */
    const StackType *unfit; /* A type that no local can be declared with; or null. */
} SpillLocals;

/* Starts with the method's original locals. */
void spill_locals_init(SpillLocals *locals, Spill *spill, const Typing *typing);
void spill_locals_deinit(SpillLocals *locals);

/* Both declare the local on first use. A blank local is never written, and so holds a default
 * value. */
uint32_t spill_locals_of_slot(SpillLocals *locals, const StackSlot *slot);
uint32_t spill_locals_blank(SpillLocals *locals, const StackType *type);

/* Writes the locals' signature to the Spill. */
MUST_CHECK bool spill_locals_finish(const SpillLocals *locals, Error *error);
