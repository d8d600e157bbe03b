#include "debug/stepping/callees.h"

#include "debug/modules/loading.h"
#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "target/rewritten.h"

/* The instruction at the place, after any prefixes. Its `info` is null if there is none. */
static Instruction instruction_at(Place place, bool *is_tail_call)
{
    CLEANUP(vector_deinit) Instructions code = {0};
    size_t index = place_instructions(place, &code);
    for (; index < code.count && code.items[index].info->flow == FLOW_PREFIX; index++)
        *is_tail_call |= code.items[index].opcode == OP_TAIL;
    return index < code.count ? code.items[index] : (Instruction){0};
}

Place callee_named(Session *session, DebugModule *caller, const Instruction *call)
{
    if (call->opcode == OP_CALLI || caller->origin == MODULE_EMITTED)
        return (Place){0};
    Resolved method = resolve_member(exact_references(&session->exact),
                                     debug_module_metadata(caller), (Token)call->operand);
    DebugModule *module =
        method.row
            ? session_module_of_build(session, metadata_guid(method.metadata, MODULE_MVID, 1))
            : NULL;
    return (Place){module && module->handle ? module : NULL, method.row, 0};
}

void callee_prepare(Session *session, const Frame *frame)
{
    bool is_tail_call = false;
    Instruction call =
        instruction_at(frame->is_exact ? frame->place : place_of_call(frame->place), &is_tail_call);
    if (!call.info || call.info->flow != FLOW_CALL || session->settings.exact == EXACT_OFF)
        return;
    Place callee = callee_named(session, frame->place.module, &call);
    bool is_entered =
        callee.module && (callee.module->is_user_code || !session->step.user_code_only);
    if (is_entered)
        exact_want(&session->exact, callee);
    bool is_certain = call.opcode != OP_CALLVIRT && call.opcode != OP_CALLI;
    if (is_entered && (is_certain || (frame->is_exact && !is_tail_call)))
        return;
    VECTOR_EACH (module, &session->modules)
        if ((*module)->is_user_code && (*module)->handle)
            exact_want(&session->exact, (Place){*module, 0, 0});
}

/* Whether the call can be made again. Not so for a constructor, whose object exists already, or a
 * synchronized method, which has taken its lock. */
static bool can_repeat_call(const Frame *callee, const Frame *caller)
{
    bool is_tail_call = false;
    Instruction call = instruction_at(caller->place, &is_tail_call);
    const Metadata *metadata = debug_module_metadata(callee->place.module);
    return call.info && call.info->flow == FLOW_CALL && call.opcode != OP_NEWOBJ && !is_tail_call &&
           !place_has_flag(callee->place, IMPL_SYNCHRONIZED) &&
           !span_is(metadata_string(metadata, METHOD_NAME, callee->place.method), ".cctor") &&
           !target_frame_has_gap(callee->handle, caller->handle);
}

bool callee_retry(Session *session, const Frame *callee, const Frame *caller)
{
    Exact *exact = &session->exact;
    if ((callee->is_rewritten && !callee->is_deoptimised) || callee->place.offset ||
        exact_obstacle(exact, callee->place) || exact_is_wanted(exact, callee->place))
        return false;
    exact_want(exact, callee->place);
    Error ignored;
    if (!caller->is_exact || !can_repeat_call(callee, caller) ||
        !target_rewritten_resume_at(caller->handle, caller->place.offset, &ignored))
        return false;
    session_refresh_threads(session);
    session_forget_frames(session);
    return true;
}
