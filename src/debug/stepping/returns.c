#include "debug/stepping/returns.h"

#include "analysis/typing/operands.h"
#include "debug/session/session_private.h"
#include "debug/values/evaluation_stack.h"
#include "format/pdb/names.h"

enum {
    MOST_VALUES = 100 /* A loop within one line may make any number of calls. */
};

void returns_stop_watching(Returns *returns)
{
    VECTOR_EACH (watch, &returns->watches) {
        target_breakpoint_destroy(watch->handle);
        target_breakpoint_destroy(watch->before);
    }
    returns->watches.count = 0;
}

void returns_deinit(Returns *returns)
{
    returns_stop_watching(returns);
    VECTOR_EACH (returned, &returns->values)
        target_kept_destroy(returned->value);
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

/* `start` is the call's first prefix, or else the call. */
static CallWatch watch_call(const Frame *frame, Place start, const Instruction *call)
{
    CallWatch watch = {.call = {start.module, start.method, call->offset},
                       .callee = (Token)call->operand,
                       .frame_address = frame->address};
    const TypedInstruction *next = frame_next_step(frame, start.offset);
    bool is_under_way = start.offset == frame->place.offset;
    if (next && next->is_entry && !is_under_way)
        watch.before = target_breakpoint_at_offset(frame->handle, start.offset);
    watch.was_made = !watch.before;
    if (next)
        watch.handle = target_breakpoint_at_offset(frame->handle, next->instruction.offset);
    else if (!frame->is_rewritten)
        watch.handle = target_breakpoint_after_call(frame->handle, call->offset);
    return watch;
}

void returns_watch(Returns *returns, const Frame *frame, IlRange range)
{
    returns_stop_watching(returns);
    Place place = frame->place;
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions(place, &instructions);
    bool follows_prefix = false;
    VECTOR_EACH (instruction, &instructions) {
        place.offset = follows_prefix && frame->is_exact ? place.offset : instruction->offset;
        follows_prefix = instruction->info->flow == FLOW_PREFIX;
        if (place.offset >= range.start && place.offset < range.end &&
            returns->values.count < MOST_VALUES &&
            returns_a_value(debug_module_metadata(place.module), instruction) &&
            (!place_has_points(place) || place_sequence_range(place).line.line))
            VECTOR_PUSH(&returns->watches, watch_call(frame, place, instruction));
    }
}

void returns_add(Returns *returns, Span callee, TargetValue *value)
{
    TargetKeptValue *kept = returns->values.count < MOST_VALUES ? target_kept_create(value) : NULL;
    if (kept)
        VECTOR_PUSH(&returns->values,
                    (Returned){arena_string(&returns->arena, callee), .value = kept});
}

static TargetValue *result_on_stack(Session *session, const Frame *frame, Token call)
{
    Callee callee;
    return frame->is_exact && operand_callee(&frame->rewrite->typing, call, &callee)
               ? frame_stack_top(session, frame, callee.result)
               : NULL;
}

static void add_result(Returns *returns, Session *session, const Frame *frame,
                       const CallWatch *watch)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_callee(&name, debug_module_metadata(watch->call.module), watch->callee);
    TargetValue *result = frame->is_exact
                              ? result_on_stack(session, frame, watch->callee)
                              : target_frame_returned(frame->handle, watch->call.offset);
    Value value = value_read(session, result, NULL);
    bool is_struct = value.kind == VALUE_OBJECT && type_is_value(value.type);
    VECTOR_PUSH(&returns->values, (Returned){arena_string(&returns->arena, buffer_span(&name)),
                                             is_struct ? NULL : target_kept_create(result),
                                             frame->place, frame->address, watch->callee});
}

Value returned_value(Session *session, const Returned *returned)
{
    if (returned->value)
        return value_of_kept(session, returned->value);
    const Frame *frame = session_thread_frame(session, session->step.thread, 0);
    bool is_there = frame && frame->address == returned->frame_address &&
                    place_same_method(frame->place, returned->place) &&
                    frame->place.offset == returned->place.offset;
    return is_there ? value_read(session, result_on_stack(session, frame, returned->call), NULL)
                    : (Value){0};
}

void returns_on_breakpoint(Returns *returns, Session *session, const TargetBreakpoint *handle)
{
    VECTOR_EACH (watch, &returns->watches) {
        const Frame *frame =
            watch->handle == handle || watch->before == handle ? session_frame(session, 0) : NULL;
        if (!frame || frame->address != watch->frame_address)
            continue;
        bool has_returned = watch->handle == handle && watch->was_made;
        watch->was_made = !watch->before || watch->before == handle;
        if (has_returned && returns->values.count < MOST_VALUES)
            add_result(returns, session, frame, watch);
    }
}
