/* The processor's registers, as they are in a frame of a stopped process. */
#pragma once

#include "base/macros.h"
#include "target/cordebug/handles.h"

typedef struct Register {
    const char *name;
    uint64_t value;
    uint64_t high; /* The upper half of a vector register. */
    bool is_vector;
} Register;

typedef VECTOR(Register) Registers;

/* Appends them. A frame that is making a call has only those which the call must keep. */
MUST_CHECK bool clr_frame_registers(const ClrFrame *frame, bool is_calling, Registers *registers);
