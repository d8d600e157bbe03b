#include "debug/code_kind/code_kind.h"

#include "debug/code_kind/switches.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "target/native_code.h"

enum {
    /* The JIT gives up optimising a method with too many blocks, locals or instructions. Up to this
     * many bytes of IL, none has so many. */
    SURELY_OPTIMISED_SIZE = 4000
};

Optimisation module_jit_optimisation(Session *session, const DebugModule *module)
{
    return target_module_is_debuggable(module->handle) ||
                   switch_read(session, SWITCH_MIN_OPTS).is_on
               ? OPTIMISATION_OFF
               : OPTIMISATION_ON;
}

/* What the compiler was asked for. */
static Optimisation optimisation_asked(Session *session, Place method, const CompiledCode *code)
{
    if (place_has_flag(method, IMPL_NO_OPTIMIZATION))
        return OPTIMISATION_OFF;
    switch (code->tier) {
    case TIER_PRECOMPILED:
        return image_optimisation(precompiled_image_at(session, method, code->range.start).image);
    case TIER_NEVER_OPTIMISED:
    case TIER_QUICK:
    case TIER_QUICK_PROFILED:
        return OPTIMISATION_OFF;
    case TIER_REQUESTED:
        return exact_is_wanted(&session->exact, method) ||
                       target_method_is_deoptimized(method.module->handle, place_token(method))
                   ? OPTIMISATION_OFF
                   : OPTIMISATION_UNKNOWN;
    case TIER_UNKNOWN:
        return module_jit_optimisation(session, method.module) == OPTIMISATION_OFF &&
                       !debug_module_is_precompiled(method.module)
                   ? OPTIMISATION_OFF
                   : OPTIMISATION_UNKNOWN;
    default:
        return module_jit_optimisation(session, method.module);
    }
}

CodeKind code_kind_of(Session *session, Place method, const CompiledCode *code)
{
    Optimisation optimisation = optimisation_asked(session, method, code);
    if (optimisation == OPTIMISATION_ON && place_code_size(method) > SURELY_OPTIMISED_SIZE)
        optimisation = OPTIMISATION_UNKNOWN;
    return (CodeKind){code->tier, code->range.size && code->tier != TIER_PRECOMPILED, optimisation};
}

CodeKind code_kind_of_frame(Session *session, const Frame *frame)
{
    if (frame->is_exact || frame->is_deoptimised)
        return (CodeKind){TIER_REQUESTED, true, OPTIMISATION_OFF};
    CompiledCode code = {0};
    CodeKind kind = {0};
    if (target_compiled_at(session->target, target_frame_code_address(frame->handle), &code))
        kind = code_kind_of(session, frame->place, &code);
    if (!kind.optimisation && target_frame_has_local_in_register(frame->handle))
        kind.optimisation = OPTIMISATION_ON;
    return kind;
}

CodeKind code_kind_of_module(Session *session, const DebugModule *module)
{
    return precompiled_is_used(session, module)
               ? (CodeKind){TIER_PRECOMPILED, false, precompiled_optimisation(session, module)}
               : (CodeKind){TIER_UNKNOWN, true, module_jit_optimisation(session, module)};
}

const char *optimisation_word(Optimisation optimisation)
{
    static const char *const words[] = {[OPTIMISATION_UNKNOWN] = "unknown",
                                        [OPTIMISATION_OFF] = "debuggable",
                                        [OPTIMISATION_ON] = "optimised"};
    return words[optimisation];
}

void code_kind_spell(Buffer *text, CodeKind kind)
{
    buffer_format(text, "%s, %s",
                  kind.tier == TIER_PRECOMPILED ? "precompiled"
                  : kind.is_jit                 ? "jit"
                                                : "unknown",
                  optimisation_word(kind.optimisation));
}

void frame_spell_mark(Buffer *text, Session *session, const Frame *frame)
{
    buffer_text(text, " [");
    if (frame->is_suspended)
        buffer_text(text, "awaiting");
    else
        code_kind_spell(text, code_kind_of_frame(session, frame));
    buffer_char(text, ']');
}
