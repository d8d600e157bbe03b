#include "target/native_code.h"

#include "target/code.h"
#include "target/compiled.h"
#include "target/cordebug/process_private.h"

uint32_t native_map_stop_after(const NativeMap *map, uint32_t il_offset)
{
    uint32_t next = NATIVE_EPILOG;
    VECTOR_EACH (range, map)
        if (il_offset < range->il_offset && range->il_offset < next)
            next = range->il_offset;
    return next;
}

/* Code without a map, such as some that is precompiled, is left with an empty one. */
static void read_map(ICorDebugCode *compiled, NativeMap *map)
{
    uint32_t count = 0, total = 0;
    if (!COM_SUCCEEDS(ICorDebugCode, GetILToNativeMapping, compiled, 0, &count, NULL) || !count)
        return;
    VECTOR_RESERVE(map, count);
    if (COM_SUCCEEDS(ICorDebugCode, GetILToNativeMapping, compiled, count, &total, map->items))
        map->count = MINIMUM(count, total);
}

/* `compiled` may be null. */
static bool read_code(Target *target, ICorDebugCode *compiled, NativeCode *code, Error *error)
{
    *code = (NativeCode){0};
    uint32_t size = 0;
    if (!COM_SUCCEEDS(ICorDebugCode, GetAddress, compiled, &code->address) ||
        !COM_SUCCEEDS(ICorDebugCode, GetSize, compiled, &size))
        return FAIL(error, "the method has no machine code yet");
    read_map(compiled, &code->map);
    return target_read_memory(target, code->address, size, &code->bytes) ||
           FAIL(error, "cannot read the method's machine code");
}

ICorDebugCode *frame_machine_code(const TargetFrame *frame)
{
    ICorDebugNativeFrame *native_frame = frame_native(frame);
    ICorDebugCode *compiled = NULL;
    COM_CALL(ICorDebugFrame, GetCode, native_frame, &compiled);
    return compiled;
}

ICorDebugCode *method_machine_code(TargetModule *module, Token method)
{
    COM_LOCAL ICorDebugFunction *function = NULL;
    ICorDebugCode *compiled = NULL;
    COM_CALL(ICorDebugModule, GetFunctionFromToken, module, method, &function);
    COM_CALL(ICorDebugFunction, GetNativeCode, function, &compiled);
    return compiled;
}

uint64_t target_frame_code_address(const TargetFrame *frame)
{
    COM_LOCAL ICorDebugCode *compiled = frame_machine_code(frame);
    uint64_t address = 0;
    COM_CALL(ICorDebugCode, GetAddress, compiled, &address);
    return address;
}

bool target_frame_native_code(const TargetFrame *frame, NativeCode *code, Error *error)
{
    COM_LOCAL ICorDebugCode *compiled = frame_machine_code(frame);
    return read_code(frame->target, compiled, code, error);
}

bool target_frame_native_offset(const TargetFrame *frame, uint32_t *offset)
{
    ICorDebugNativeFrame *native_frame = frame_native(frame);
    return COM_SUCCEEDS(ICorDebugNativeFrame, GetIP, native_frame, offset);
}

bool target_frame_offset_before(const TargetFrame *frame, uint32_t *il_offset)
{
    COM_LOCAL ICorDebugCode *compiled = frame_machine_code(frame);
    CLEANUP(vector_deinit) NativeMap map = {0};
    uint32_t next = 0;
    if (target_frame_native_offset(frame, &next))
        read_map(compiled, &map);
    VECTOR_EACH (range, &map)
        if (range->start < next && next <= range->end && native_is_il_offset(range->il_offset)) {
            *il_offset = range->il_offset;
            return true;
        }
    return false;
}

uint32_t target_frame_stop_after(const TargetFrame *frame, uint32_t il_offset)
{
    COM_LOCAL ICorDebugCode *compiled = frame_machine_code(frame);
    CLEANUP(vector_deinit) NativeMap map = {0};
    read_map(compiled, &map);
    return native_map_stop_after(&map, il_offset);
}

bool target_method_native_code(Target *target, TargetModule *module, Token method, NativeCode *code,
                               Error *error)
{
    COM_LOCAL ICorDebugCode *compiled = method_machine_code(module, method);
    return read_code(target, compiled, code, error);
}

void native_code_deinit(NativeCode *code)
{
    buffer_deinit(&code->bytes);
    vector_deinit(&code->map);
}

TargetBreakpoint *target_breakpoint_at_offset(const TargetFrame *frame, uint32_t il_offset)
{
    COM_LOCAL ICorDebugCode *compiled = frame_machine_code(frame);
    CLEANUP(vector_deinit) NativeMap map = {0};
    read_map(compiled, &map);
    uint32_t first = UINT32_MAX;
    VECTOR_EACH (range, &map)
        if (range->il_offset == il_offset)
            first = MINIMUM(first, range->start);
    return first == UINT32_MAX
               ? NULL
               : target_breakpoint_in_frame(frame, target_frame_code_address(frame) + first);
}

/* Where the last call in a range of machine code ends, if the JIT made it of the IL at an offset;
 * or zero. Calls to the JIT's helpers may precede it. */
static uint32_t end_of_call(Target *target, const NativeCode *code, NativeRange range,
                            uint32_t il_offset)
{
    uint32_t call = 0, end = 0, recorded;
    for (uint32_t at = range.start, size; at < MINIMUM(range.end, code->bytes.size); at += size) {
        MachineFlow flow;
        size =
            target_architecture(target)->measure_instruction(buffer_span(&code->bytes), at, &flow);
        if (flow == MACHINE_CALLS) {
            call = at;
            end = at + size;
        }
    }
    return end && target_il_offset_at(target, code->address + call, &recorded) &&
                   recorded == il_offset
               ? end
               : 0;
}

/* Debuggable code starts a new range after each call. */
TargetBreakpoint *target_breakpoint_after_call(const TargetFrame *frame, uint32_t offset)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    Error ignored;
    if (!target_frame_native_code(frame, &code, &ignored))
        return NULL;
    uint32_t start = 0;
    VECTOR_EACH (range, &code.map)
        if (range->il_offset <= offset)
            start = MAXIMUM(start, range->il_offset);
    VECTOR_EACH (range, &code.map) {
        uint32_t end =
            range->il_offset == start ? end_of_call(frame->target, &code, *range, offset) : 0;
        if (end)
            return target_breakpoint_in_frame(frame, code.address + end);
    }
    return NULL;
}
