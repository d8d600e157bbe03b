/* The processor's registers, as they are in a frame of a stopped process. */
#pragma once

#include "arch/thread_context.h"
#include "base/macros.h"
#include "target/handles.h"

const Architecture *target_architecture(const Target *target);
const Architecture *target_frame_architecture(const TargetFrame *frame);

/* Appends them. A frame that is making a call has only those which the call must keep. */
MUST_CHECK bool target_frame_registers(const TargetFrame *frame, bool is_calling,
                                       Registers *registers);
