/* The locals that hold the slots: one for each depth and each way of storing a value. */
#pragma once

#include "analysis/spill/spill.h"

typedef struct SpillLocals {
    Spill *spill;
    uint32_t count;
    Buffer types;           /* Of all of them. */
    const StackType *unfit; /* One that no local can be declared with; or null. */
} SpillLocals;

/* Starts with the method's own. */
void spill_locals_init(SpillLocals *locals, Spill *spill, const Typing *typing);
void spill_locals_deinit(SpillLocals *locals);

/* Both declare the local on first use. The second is one that is never written. */
uint32_t spill_locals_of_slot(SpillLocals *locals, const StackSlot *slot);
uint32_t spill_locals_blank(SpillLocals *locals, const StackType *type);

/* Writes their signature. */
MUST_CHECK bool spill_locals_finish(const SpillLocals *locals, Error *error);
