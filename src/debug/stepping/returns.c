#include "debug/stepping/returns.h"

#include "analysis/typing/operands.h"
#include "debug/code_kind/code_kind.h"
#include "debug/session/session_private.h"
#include "debug/values/evaluation_stack.h"
#include "debug/values/locals.h"
#include "debug/values/snapshot.h"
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
        snapshot_destroy(returned->value);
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

/* Only when asked for debuggable code does the JIT record where the calls are. Tier 0 has no such
 * record. */
static bool is_debuggable(Session *session, const Frame *frame)
{
    if (frame->is_rewritten)
        return frame->is_exact || frame->is_deoptimised;
    return target_module_is_debuggable(frame->place.module->handle) &&
           code_kind_of_frame(session, frame).is_jit;
}

/* `start` is the offset of the call's first prefix, or else of the call. */
static CallWatch watch_call(Returns *returns, const Frame *frame, uint32_t start,
                            const Instruction *call)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_callee(&name, debug_module_metadata(frame->place.module), (Token)call->operand);
    CallWatch watch = {.name = arena_string(&returns->arena, buffer_span(&name)),
                       .callee = (Token)call->operand,
                       .frame_address = frame->address};
    const TypedInstruction *next = frame_next_step(frame, start);
    bool is_under_way = start == frame->place.offset;
    if (next && next->is_entry && !is_under_way)
        watch.before = target_breakpoint_at_offset(frame->handle, start);
    watch.was_made = !watch.before;
    if (next)
        watch.handle = target_breakpoint_at_offset(frame->handle, next->instruction.offset);
    else if (!frame->is_exact)
        watch.handle = target_breakpoint_after_call(frame->handle, call->offset);
    return watch;
}

void returns_watch(Returns *returns, Session *session, const Frame *frame, IlRange range)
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
            (!place_has_points(place) || place_sequence_range(place).line.line) &&
            is_debuggable(session, frame))
            VECTOR_PUSH(&returns->watches, watch_call(returns, frame, place.offset, instruction));
    }
}

/* Optimised code does not say which call it is making, but the callee's frame does. */
void returns_watch_callee(Returns *returns, Session *session, const Frame *callee,
                          const Frame *caller)
{
    returns_watch(returns, session, caller,
                  (IlRange){caller->place.offset, caller->place.offset + 1});
    if (is_debuggable(session, caller))
        return;
    Generics generics = frame_generics(session, callee);
    const Type *result = target_frame_has_gap(callee->handle, caller->handle)
                             ? type_primitive(ELEMENT_VOID)
                             : signature_of_method(&session->arena, callee->place.module,
                                                   callee->place.method, &generics)
                                   .result;
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, callee->place);
    VECTOR_PUSH(
        &returns->watches,
        (CallWatch){target_breakpoint_in_frame(caller->handle, frame_instruction_address(caller)),
                    arena_string(&returns->arena, buffer_span(&name)),
                    .result = type_copy(&returns->arena, result), .frame_address = caller->address,
                    .was_made = true});
}

void returns_add(Returns *returns, Span callee, Snapshot *value)
{
    VECTOR_PUSH(&returns->values, (Returned){arena_string(&returns->arena, callee), value});
}

static Snapshot *copy_result(Session *session, const Frame *frame, const CallWatch *watch)
{
    if (watch->result)
        return snapshot_of_result(session, frame, watch->result);
    Generics generics = frame_generics(session, frame);
    const Type *type =
        signature_of_call(&session->arena, frame->place.module, watch->callee, &generics).result;
    if (!frame->is_exact)
        return snapshot_of_result(session, frame, type);
    Callee callee;
    return operand_callee(&frame->rewrite->typing, watch->callee, &callee)
               ? snapshot_of_variable(session, frame_stack_top(session, frame, callee.result), type)
               : NULL;
}

bool returns_on_breakpoint(Returns *returns, Session *session, const TargetBreakpoint *handle)
{
    bool is_back = false;
    VECTOR_EACH (watch, &returns->watches) {
        const Frame *frame =
            watch->handle == handle || watch->before == handle ? session_frame(session, 0) : NULL;
        if (!frame || frame->address != watch->frame_address)
            continue;
        bool has_returned = watch->handle == handle && watch->was_made;
        watch->was_made = !watch->before || watch->before == handle;
        is_back |= has_returned && watch->result;
        if (has_returned && returns->values.count < MOST_VALUES &&
            !(watch->result && watch->result->element == ELEMENT_VOID))
            returns_add(returns, span_of(watch->name), copy_result(session, frame, watch));
    }
    returns->is_back |= is_back;
    return is_back;
}
