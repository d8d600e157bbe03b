#include "target/registers.h"

#include "target/cordebug/process_private.h"

/* The debugging library is loaded into ilk, and debugs only processes of its own architecture. */
const Architecture *target_architecture(const Target *target)
{
    (void)target;
    return architecture_of_host();
}

const Architecture *target_frame_architecture(const TargetFrame *frame)
{
    return target_architecture(frame->target);
}

bool target_frame_registers(const TargetFrame *frame, bool is_calling, Registers *registers)
{
    ThreadContext context;
    thread_context_init(&context, target_frame_architecture(frame), true);
    if (!frame_context(frame, &context))
        return false;
    thread_context_list_registers(&context, is_calling, registers);
    return true;
}
