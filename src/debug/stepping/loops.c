#include "debug/stepping/loops.h"

#include "debug/code_kind/code_kind.h"
#include "target/native_code.h"
#include "target/registers.h"

static bool range_holds(IlRange range, int64_t offset)
{
    return offset >= range.start && offset < range.end;
}

static bool il_has_loop(Place place, IlRange range)
{
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions(place, &code);
    VECTOR_EACH (instruction, &code)
        for (uint32_t i = 0;
             range_holds(range, instruction->offset) && i < instruction_target_count(instruction);
             i++)
            if (range_holds((IlRange){range.start, instruction->offset + 1},
                            instruction_target(instruction, i)))
                return true;
    return false;
}

/* Optimised code also has the loops of what it has inlined. */
static bool may_have_loop(Session *session, const Frame *frame, IlRange range)
{
    return il_has_loop(frame->place, range) ||
           (!frame->is_rewritten &&
            code_kind_of_frame(session, frame).optimisation != OPTIMISATION_OFF);
}

static void watch_jumps(Loops *loops, const Frame *frame, const NativeCode *code, uint32_t start,
                        uint32_t end)
{
    const Architecture *architecture = target_frame_architecture(frame->handle);
    for (uint32_t offset = start, size; offset < MINIMUM(end, code->bytes.size); offset += size) {
        MachineFlow flow;
        size = architecture->measure_instruction(buffer_span(&code->bytes), offset, &flow);
        if (flow == MACHINE_MAY_JUMP_BACK)
            VECTOR_PUSH(loops, target_breakpoint_in_frame(frame->handle, code->address + offset));
    }
}

void loops_watch(Loops *loops, Session *session, const Frame *frame, IlRange range)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    Error ignored;
    if (!may_have_loop(session, frame, range) ||
        !target_frame_native_code(frame->handle, &code, &ignored))
        return;
    VECTOR_EACH (part, &code.map)
        if (range_holds(range, part->il_offset) || part->il_offset == NATIVE_UNMAPPED)
            watch_jumps(loops, frame, &code, part->start, part->end);
}

void loops_watch_instruction(Loops *loops, const Frame *frame, uint32_t native_offset)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    Error ignored;
    if (target_frame_native_code(frame->handle, &code, &ignored))
        watch_jumps(loops, frame, &code, native_offset, native_offset + 1);
}

void loops_deinit(Loops *loops)
{
    VECTOR_EACH (breakpoint, loops)
        target_breakpoint_destroy(*breakpoint);
    vector_deinit(loops);
}

bool loops_have(const Loops *loops, const TargetBreakpoint *handle)
{
    VECTOR_EACH (breakpoint, loops)
        if (*breakpoint == handle)
            return true;
    return false;
}
