#include "target/cordebug/rewritten.h"

#include "format/metadata/signature.h"
#include "target/cordebug/native_code.h"
#include "target/cordebug/process_private.h"

enum {
    CODE_FROM_REJIT = 2,
    HOME_IS_RELATIVE = 1,
};

uint32_t clr_frame_rewritten_size(const ClrFrame *frame)
{
    COM_LOCAL versioned = com_query(frame_object(frame), INTERFACE_IL_FRAME4);
    COM_LOCAL code = NULL;
    uint32_t size = 0;
    COM_CALL(IL_FRAME4_CODE, versioned, CODE_FROM_REJIT, &code);
    COM_CALL(CODE_SIZE, code, &size);
    return size;
}

/* Locals. */

/* Zero for a variable that is in a register. */
static uint64_t address_of_home(void *home, void *registers)
{
    uint32_t kind = 0, base = 0;
    int32_t offset = 0;
    uint64_t address = 0;
    bool is_in_memory = COM_SUCCEEDS(HOME_KIND, home, &kind) && kind == HOME_IS_RELATIVE &&
                        COM_SUCCEEDS(HOME_REGISTER, home, &base) && base < 64 &&
                        COM_SUCCEEDS(HOME_OFFSET, home, &offset) &&
                        COM_SUCCEEDS(REGISTERS_READ, registers, (uint64_t)1 << base, 1, &address);
    return is_in_memory ? address + (uint64_t)offset : 0;
}

/* In debuggable code each local has one home, on the stack. */
static void find_homes(ClrFrame *frame, void *native_frame)
{
    COM_LOCAL code = frame_machine_code(frame);
    COM_LOCAL registers = NULL;
    COM_LOCAL homes = NULL;
    COM_CALL(NATIVE_FRAME_REGISTERS, native_frame, &registers);
    COM_LOCAL described = com_query(code, INTERFACE_CODE4);
    COM_CALL(CODE4_HOMES, described, &homes);
    COM_CALL(ENUMERATOR_COUNT, homes, &frame->home_count);
    frame->homes = ARENA_NEW(&frame->process->stop_arena, uint64_t, frame->home_count);
    for (void *home; (home = com_next(homes)); com_release(home)) {
        uint32_t index = 0;
        if (COM_SUCCEEDS(HOME_LOCAL_INDEX, home, &index) && index < frame->home_count)
            frame->homes[index] = address_of_home(home, registers);
    }
}

static void *value_at(void *native_frame, uint64_t address, Span signature)
{
    void *value = NULL;
    return COM_SUCCEEDS(NATIVE_FRAME_VALUE_AT, native_frame, address, (uint32_t)signature.size,
                        signature.data, &value)
               ? value
               : NULL;
}

static bool read_words(ClrProcess *process, uint64_t address, uint64_t *words, uint32_t size)
{
    size_t done = 0;
    return COM_SUCCEEDS(PROCESS_READ_MEMORY, process->controller, address, size, (uint8_t *)words,
                        &done);
}

static bool write_words(ClrProcess *process, uint64_t address, const uint64_t *words, uint32_t size)
{
    size_t done = 0;
    return COM_SUCCEEDS(PROCESS_WRITE_MEMORY, process->controller, address, size, words, &done);
}

/* A signature can name only what the frame's module has a token for. So for a moment the struct is
 * made to look like a box: its type goes before it, and before that a reference to the two. */
static void *struct_at(ClrProcess *process, void *native_frame, uint64_t address, void *type)
{
    static const uint8_t object = ELEMENT_OBJECT;
    uint64_t type_id[2] = {0}, saved[2], start = address - sizeof saved;
    COM_LOCAL identified = com_query(type, INTERFACE_TYPE2);
    if (!COM_SUCCEEDS(TYPE2_ID, identified, type_id) ||
        !read_words(process, start, saved, sizeof saved) ||
        !write_words(process, start, (uint64_t[]){address - sizeof(uint64_t), type_id[0]},
                     sizeof saved))
        return NULL;
    COM_LOCAL variable = value_at(native_frame, start, span_make(&object, 1));
    COM_LOCAL reference = com_query(variable, INTERFACE_REFERENCE);
    COM_LOCAL target = NULL;
    COM_LOCAL content = NULL;
    COM_CALL(REFERENCE_FOLLOW, reference, &target);
    COM_LOCAL box = com_query(target, INTERFACE_BOX);
    COM_CALL(BOX_CONTENT, box, &content);
    write_words(process, start, saved, sizeof saved);
    return com_query(content, INTERFACE_VALUE);
}

static void *fetch_local(const ClrValue *value)
{
    ClrFrame *frame = (ClrFrame *)value->frame;
    COM_LOCAL native_frame = com_query(frame_object(frame), INTERFACE_NATIVE_FRAME);
    if (!frame->homes)
        find_homes(frame, native_frame);
    uint64_t home = value->index < frame->home_count ? frame->homes[value->index] : 0,
             address = home;
    if (home && value->owner && span_at(value->signature, 0) == ELEMENT_BY_REF)
        read_words(value->process, home, &address, sizeof address);
    void *exact = address && value->owner
                      ? struct_at(value->process, native_frame, address, value->owner)
                      : NULL;
    return exact || !home ? exact : value_at(native_frame, home, value->signature);
}

ClrValue *clr_rewritten_local(const ClrFrame *frame, uint32_t index, Span signature,
                              ClrType *value_type)
{
    return value_create((ClrValue){frame->process, fetch_local, .frame = frame, .owner = value_type,
                                   .index = index, .signature = signature});
}

/* Moving the thread. */

/* Zero if no machine code starts there. */
static uint64_t address_of_offset(const ClrFrame *frame, uint32_t offset)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    Error ignored;
    uint32_t first = UINT32_MAX;
    if (clr_frame_native_code(frame, &code, &ignored))
        VECTOR_EACH (range, &code.map)
            if (range->il_offset == offset)
                first = MINIMUM(first, range->start);
    return first == UINT32_MAX ? 0 : code.address + first;
}

bool clr_rewritten_resume_at(const ClrFrame *frame, uint32_t offset, Error *error)
{
    const char *action = "set the next statement";
    void *process = frame->process->controller;
    ThreadContext unwound = {0}, context = {.parts = CONTEXT_CONTROL_AND_INTEGERS};
    uint64_t address = address_of_offset(frame, offset);
    if (!address || !frame_context(frame, CONTEXT_CONTROL_AND_INTEGERS, &unwound))
        return FAIL(error, "cannot %s: the JIT keeps no stop there", action);
    if (!com_check(
            COM_CALL(PROCESS_READ_CONTEXT, process, frame_thread(frame), sizeof context, &context),
            action, error))
        return false;
    memcpy(context.registers, unwound.registers, sizeof context.registers);
    context.instruction = address;
    return com_check(
        COM_CALL(PROCESS_WRITE_CONTEXT, process, frame_thread(frame), sizeof context, &context),
        action, error);
}
