#include "debug/returns.h"

#include "debug/names.h"

enum {
    MOST_VALUES = 100 /* A loop within one line may make any number of calls. */
};

void returns_stop_watching(Returns *returns)
{
    VECTOR_EACH (watch, &returns->watches)
        clr_breakpoint_destroy(watch->handle);
    returns->watches.count = 0;
}

void returns_deinit(Returns *returns)
{
    returns_stop_watching(returns);
    VECTOR_EACH (returned, &returns->values)
        clr_kept_destroy(returned->value);
    vector_deinit(&returns->watches);
    vector_deinit(&returns->values);
    arena_deinit(&returns->arena);
    *returns = (Returns){0};
}

static bool returns_a_value(const Metadata *metadata, const Instruction *instruction)
{
    return (instruction->opcode == OP_CALL || instruction->opcode == OP_CALLVIRT) &&
           signature_call_shape(metadata_call_signature(metadata, (Token)instruction->operand))
               .returns;
}

void returns_watch(Returns *returns, const Frame *frame, IlRange range)
{
    returns_stop_watching(returns);
    Place place = frame->place;
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions(place, &instructions);
    VECTOR_EACH (instruction, &instructions) {
        place.offset = instruction->offset;
        if (place.offset < range.start || place.offset >= range.end ||
            returns->values.count >= MOST_VALUES ||
            !returns_a_value(debug_module_metadata(place.module), instruction) ||
            (place_has_points(place) && !place_stretch(place).line.line))
            continue;
        CallWatch watch = {clr_breakpoint_after_call(frame->handle, place.offset), place,
                           (Token)instruction->operand, frame->address};
        if (watch.handle)
            VECTOR_PUSH(&returns->watches, watch);
    }
}

void returns_add(Returns *returns, Span callee, ClrValue *value)
{
    ClrKept *kept = returns->values.count < MOST_VALUES ? clr_kept_create(value) : NULL;
    if (kept)
        VECTOR_PUSH(&returns->values, (Returned){arena_string(&returns->arena, callee), kept});
}

void returns_on_breakpoint(Returns *returns, Session *session, const ClrBreakpoint *handle)
{
    VECTOR_EACH (watch, &returns->watches) {
        const Frame *frame = watch->handle == handle ? session_frame(session, 0) : NULL;
        if (!frame || frame->address != watch->frame_address)
            continue;
        CLEANUP(buffer_deinit) Buffer name = {0};
        name_callee(&name, debug_module_metadata(watch->call.module), watch->callee);
        returns_add(returns, buffer_span(&name),
                    clr_frame_returned(frame->handle, watch->call.offset));
    }
}
