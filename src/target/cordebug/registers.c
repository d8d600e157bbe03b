#include "target/cordebug/registers.h"

#include "target/cordebug/process_private.h"

/* The debugging library is loaded into ilk, and debugs only processes of its own architecture. */
const Architecture *clr_process_architecture(const ClrProcess *process)
{
    (void)process;
    return architecture_of_host();
}

const Architecture *clr_frame_architecture(const ClrFrame *frame)
{
    return clr_process_architecture(frame->process);
}

bool clr_frame_registers(const ClrFrame *frame, bool is_calling, Registers *registers)
{
    ThreadContext context;
    thread_context_init(&context, clr_frame_architecture(frame), true);
    if (!frame_context(frame, &context))
        return false;
    thread_context_list_registers(&context, is_calling, registers);
    return true;
}
