#include "debug/stepping/filter.h"

#include "debug/modules/user_code.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

bool step_skips_module(const Session *session, const DebugModule *module)
{
    const Step *step = &session->step;
    return !module->is_user_code && (step->user_code_only || module->is_dynamic_method ||
                                     (step->needs_source && !pdb_is_open(&module->pdb)));
}

static bool is_property_or_operator(Place place)
{
    Span name = place_own_name(place);
    if (span_find(name, '.') < name.size) /* An explicit implementation of an interface's. */
        name = span_skip(name, span_find_last(name, '.') + 1);
    return metadata_number(debug_module_metadata(place.module), METHOD_FLAGS, place.method) &
               METHOD_SPECIAL_NAME &&
           (span_starts_with(name, SPAN("get_")) || span_starts_with(name, SPAN("set_")) ||
            span_starts_with(name, SPAN("op_")));
}

const Frame *step_origin_frame(Session *session, const Frame *callee)
{
    const Frame *frame = callee;
    while (frame && frame->address < session->step.origin)
        frame = session_thread_frame(session, frame->thread, frame->number + 1);
    return frame && frame->address == session->step.origin &&
                   place_same_method(frame->place, session->step.origin_place)
               ? frame
               : NULL;
}

bool step_leaves_call(Session *session, const Frame *frame)
{
    const Step *step = &session->step;
    if (step->kind != STEP_INTO || !step->left_frame || step->has_returned ||
        frame->address >= step->origin)
        return false;
    if (step->chosen_call.module) {
        const Frame *origin = step_origin_frame(session, frame);
        return origin && origin->place.offset != step->chosen_call.offset;
    }
    return session->settings.step_filtering && step->unit <= STEP_BY_STATEMENT &&
           place_has_high_level_source(step->origin_place) &&
           place_has_high_level_source(frame->place) && is_property_or_operator(frame->place);
}

/* The attributes do not apply to the method in which the step began. */
bool step_passes_through(Session *session, const Frame *frame)
{
    return step_skips_module(session, frame->place.module) || step_leaves_call(session, frame) ||
           (session->step.left_frame && place_is_stepped_through(session, frame->place));
}

void frame_step_targets(Session *session, const Frame *frame, StepTargets *targets)
{
    Place place = frame->place;
    uint32_t end = place_sequence_range(place).range.end;
    CLEANUP(vector_deinit) Instructions code = {0};
    for (size_t i = place_instructions(place, &code) + frame->is_after_call;
         i < code.count && code.items[i].offset < end; i++) {
        const Instruction *call = &code.items[i];
        if (call->info->flow != FLOW_CALL || call->opcode == OP_CALLI)
            continue;
        CLEANUP(buffer_deinit) Buffer name = {0};
        name_callee(&name, debug_module_metadata(place.module), (Token)call->operand);
        VECTOR_PUSH(targets, (StepTarget){{place.module, place.method, call->offset},
                                          arena_string(&session->arena, buffer_span(&name))});
    }
}
