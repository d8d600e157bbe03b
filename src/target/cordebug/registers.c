#include "target/registers.h"

#include "target/cordebug/process_private.h"
#include "target/native_code.h"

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

bool target_frame_result(const TargetFrame *frame, const ValueLayout *layout, Buffer *bytes)
{
    const Architecture *architecture = target_frame_architecture(frame);
    ThreadContext context;
    thread_context_init(&context, architecture, true);
    CLEANUP(native_code_deinit) NativeCode code = {0};
    CLEANUP(call_result_deinit) CallResult result = {0};
    uint32_t offset;
    Error ignored;
    if (!frame_context(frame, &context) || !target_frame_native_code(frame, &code, &ignored) ||
        !target_frame_native_offset(frame, &offset) || offset > code.bytes.size ||
        !architecture->find_result(&(AfterCall){&context, span_make(code.bytes.data, offset)},
                                   layout, &result))
        return false;
    buffer_add(bytes, buffer_span(&result.bytes));
    return result.bytes.size ||
           target_read_memory(frame->target, result.address, layout->size, bytes);
}
