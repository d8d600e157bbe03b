/* The processor's registers, as they are in a frame of a stopped process. */
#pragma once

#include "arch/thread_context.h"
#include "base/macros.h"
#include "target/cordebug/handles.h"

const Architecture *clr_process_architecture(const ClrProcess *process);
const Architecture *clr_frame_architecture(const ClrFrame *frame);

/* Appends them. A frame that is making a call has only those which the call must keep. */
MUST_CHECK bool clr_frame_registers(const ClrFrame *frame, bool is_calling, Registers *registers);
