#include "target/rewritten.h"

#include "format/metadata/signature.h"
#include "target/cordebug/process_private.h"
#include "target/native_code.h"

enum {
    ILCODE_REJIT_IL = 2,
    VLT_REGISTER_RELATIVE = 1,
};

uint32_t target_frame_rewritten_size(const TargetFrame *frame)
{
    COM_LOCAL ICorDebugILFrame4 *versioned = COM_QUERY(ICorDebugILFrame4, frame_object(frame));
    COM_LOCAL ICorDebugCode *code = NULL;
    uint32_t size = 0;
    COM_CALL(ICorDebugILFrame4, GetCodeEx, versioned, ILCODE_REJIT_IL, &code);
    COM_CALL(ICorDebugCode, GetSize, code, &size);
    return size;
}

/* Locals. */

/* Zero for a variable that is in a register. */
static uint64_t address_of_home(ICorDebugVariableHome *home, ICorDebugRegisterSet *registers)
{
    uint32_t kind = 0, base = 0;
    int32_t offset = 0;
    uint64_t address = 0;
    bool is_in_memory = COM_SUCCEEDS(ICorDebugVariableHome, GetLocationType, home, &kind) &&
                        kind == VLT_REGISTER_RELATIVE &&
                        COM_SUCCEEDS(ICorDebugVariableHome, GetRegister, home, &base) &&
                        base < 64 &&
                        COM_SUCCEEDS(ICorDebugVariableHome, GetOffset, home, &offset) &&
                        COM_SUCCEEDS(ICorDebugRegisterSet, GetRegisters, registers,
                                     (uint64_t)1 << base, 1, &address);
    return is_in_memory ? address + (uint64_t)offset : 0;
}

/* In debuggable code each local has one home, on the stack. */
static void find_homes(TargetFrame *frame, ICorDebugNativeFrame *native_frame)
{
    COM_LOCAL ICorDebugCode *code = frame_machine_code(frame);
    COM_LOCAL ICorDebugRegisterSet *registers = NULL;
    COM_LOCAL ICorDebugVariableHomeEnum *homes = NULL;
    COM_CALL(ICorDebugNativeFrame, GetRegisterSet, native_frame, &registers);
    COM_LOCAL ICorDebugCode4 *described = COM_QUERY(ICorDebugCode4, code);
    COM_CALL(ICorDebugCode4, EnumerateVariableHomes, described, &homes);
    COM_CALL(ICorDebugEnum, GetCount, homes, &frame->home_count);
    frame->homes = ARENA_NEW(&frame->target->stop_arena, uint64_t, frame->home_count);
    for (ICorDebugVariableHome *home; COM_NEXT(ICorDebugVariableHomeEnum, homes, &home);
         com_release(home)) {
        uint32_t index = 0;
        if (COM_SUCCEEDS(ICorDebugVariableHome, GetSlotIndex, home, &index) &&
            index < frame->home_count)
            frame->homes[index] = address_of_home(home, registers);
    }
}

static ICorDebugValue *value_at(ICorDebugNativeFrame *native_frame, uint64_t address,
                                Span signature)
{
    ICorDebugValue *value = NULL;
    return COM_SUCCEEDS(ICorDebugNativeFrame, GetLocalMemoryValue, native_frame, address,
                        (uint32_t)signature.size, signature.data, &value)
               ? value
               : NULL;
}

static bool read_words(Target *target, uint64_t address, uint64_t *words, uint32_t size)
{
    size_t done = 0;
    return COM_SUCCEEDS(ICorDebugProcess, ReadMemory, target->controller, address, size,
                        (uint8_t *)words, &done);
}

static bool write_words(Target *target, uint64_t address, const uint64_t *words, uint32_t size)
{
    size_t done = 0;
    return COM_SUCCEEDS(ICorDebugProcess, WriteMemory, target->controller, address, size, words,
                        &done);
}

/* Reads a struct whose type the frame's module may have no token for. For a moment the struct is
 * made to look like a box: its method table is written before it, and before that a reference to
 * the box. */
static ICorDebugValue *struct_at(Target *target, ICorDebugNativeFrame *native_frame,
                                 uint64_t address, ICorDebugType *type)
{
    static const uint8_t object = ELEMENT_OBJECT;
    uint64_t type_id[2] = {0}, saved[2], start = address - sizeof saved;
    COM_LOCAL ICorDebugType2 *identified = COM_QUERY(ICorDebugType2, type);
    if (!COM_SUCCEEDS(ICorDebugType2, GetTypeID, identified, type_id) ||
        !read_words(target, start, saved, sizeof saved) ||
        !write_words(target, start, (uint64_t[]){address - sizeof(uint64_t), type_id[0]},
                     sizeof saved))
        return NULL;
    COM_LOCAL ICorDebugValue *variable = value_at(native_frame, start, span_make(&object, 1));
    COM_LOCAL ICorDebugReferenceValue *reference = COM_QUERY(ICorDebugReferenceValue, variable);
    COM_LOCAL ICorDebugValue *referent = NULL;
    COM_LOCAL ICorDebugObjectValue *content = NULL;
    COM_CALL(ICorDebugReferenceValue, Dereference, reference, &referent);
    COM_LOCAL ICorDebugBoxValue *box = COM_QUERY(ICorDebugBoxValue, referent);
    COM_CALL(ICorDebugBoxValue, GetObject, box, &content);
    write_words(target, start, saved, sizeof saved);
    return COM_QUERY(ICorDebugValue, content);
}

static ICorDebugValue *fetch_local(const TargetValue *value)
{
    TargetFrame *frame = (TargetFrame *)value->frame;
    ICorDebugNativeFrame *native_frame = frame_native(frame);
    if (!frame->homes)
        find_homes(frame, native_frame);
    uint64_t home = value->index < frame->home_count ? frame->homes[value->index] : 0,
             address = home;
    if (home && value->type && span_at(value->signature, 0) == ELEMENT_BY_REF)
        read_words(value->target, home, &address, sizeof address);
    ICorDebugValue *exact = address && value->type
                                ? struct_at(value->target, native_frame, address, value->type)
                                : NULL;
    return exact || !home ? exact : value_at(native_frame, home, value->signature);
}

TargetValue *target_rewritten_local(const TargetFrame *frame, uint32_t index, Span signature,
                                    TargetType *value_type)
{
    return value_create((TargetValue){frame->target, fetch_local, .frame = frame,
                                      .type = value_type, .index = index, .signature = signature});
}

/* Moving the thread. */

/* Zero if no machine code starts there. */
static uint64_t address_of_offset(const TargetFrame *frame, uint32_t offset)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    Error ignored;
    uint32_t first = UINT32_MAX;
    if (target_frame_native_code(frame, &code, &ignored))
        VECTOR_EACH (range, &code.map)
            if (range->il_offset == offset)
                first = MINIMUM(first, range->start);
    return first == UINT32_MAX ? 0 : code.address + first;
}

bool target_rewritten_resume_at(const TargetFrame *frame, uint32_t offset, Error *error)
{
    const char *action = "set the next statement";
    ICorDebugProcess *process = frame->target->controller;
    ThreadContext context;
    thread_context_init(&context, target_frame_architecture(frame), false);
    ThreadContext unwound = context;
    uint64_t address = address_of_offset(frame, offset);
    if (!address || !frame_context(frame, &unwound))
        return FAIL(error, "cannot %s: the JIT keeps no stop there", action);
    if (!com_check(COM_CALL(ICorDebugProcess, GetThreadContext, process, frame_thread(frame),
                            context.size, context.bytes),
                   action, error))
        return false;
    thread_context_resume_in(&context, &unwound, address);
    return com_check(COM_CALL(ICorDebugProcess, SetThreadContext, process, frame_thread(frame),
                              context.size, context.bytes),
                     action, error);
}
