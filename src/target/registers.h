/* The processor's registers, as they are in a frame of a stopped process. */
#pragma once

#include "arch/result.h"
#include "base/macros.h"
#include "target/handles.h"

const Architecture *target_architecture(const Target *target);
const Architecture *target_frame_architecture(const TargetFrame *frame);

/* Appends the registers. With `is_calling`, only the callee-saved registers are known. */
MUST_CHECK bool target_frame_registers(const TargetFrame *frame, bool is_calling,
                                       Registers *registers);

/* Appends the bytes of what a call has returned. The frame must be the innermost, and stand at the
 * machine instruction after that call. */
MUST_CHECK bool target_frame_result(const TargetFrame *frame, const ValueLayout *layout,
                                    Buffer *bytes);
