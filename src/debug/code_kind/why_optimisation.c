/* Why the code is optimised, or debuggable. */
#include "debug/code_kind/precompiled.h"
#include "debug/code_kind/why_parts.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"

static bool is_debug_build(const Explanation *explanation)
{
    return metadata_disables_optimization(debug_module_metadata(explanation->subject.module));
}

static void offer_debuggable(Explanation *explanation)
{
    Session *session = explanation->session;
    const char *assembly = explanation->assembly;
    const char *flags = precompiled_is_used(session, explanation->subject.module)
                            ? arena_format(&session->arena, "--no-precompiled=%s --no-optimize=%s",
                                           assembly, assembly)
                            : arena_format(&session->arena, "--no-optimize=%s", assembly);
    if (explanation->subject.method)
        change(explanation, "say 'deoptimize %s', or run with %s", explanation->name, flags);
    else
        change(explanation, "run with %s", flags);
    advise(explanation, "debuggable");
}

static void explain_debugger(Explanation *explanation, const char *effect)
{
    switch (explanation->subject.module->unoptimised) {
    case UNOPTIMISED_ON_REQUEST:
        because(explanation, "The debugger's --no-optimize %s", effect);
        change(explanation, "run without --no-optimize");
        break;
    case UNOPTIMISED_AS_USER_CODE:
        because(explanation, "It is your code, for which the debugger %s", effect);
        if (!explanation->is_exact && !explanation->is_deoptimised)
            change(explanation, "run with --exact=off");
        break;
    case UNOPTIMISED_AS_ALL_CODE:
        because(explanation, "The debugger's --no-just-my-code %s", effect);
        change(explanation, "run without --no-just-my-code");
        break;
    case UNOPTIMISED_NOT:
        break;
    }
}

/* Gives every setting that keeps the JIT from optimising the module. */
static void explain_module_settings(Explanation *explanation)
{
    const char *effect =
        explanation->is_precompiled
            ? "keeps the JIT from optimising, which leaves precompiled code as it is"
            : "keeps the JIT from optimising";
    Switch minimal = switch_read(explanation->session, SWITCH_MIN_OPTS);
    if (is_debug_build(explanation)) {
        because(explanation, "The DebuggableAttribute of %s %s", explanation->file, effect);
        change(explanation, "build it for Release");
    } else {
        because(explanation, "%s has no DebuggableAttribute that disables optimisation",
                explanation->file);
    }
    if (!is_debug_build(explanation) ||
        explanation->subject.module->unoptimised == UNOPTIMISED_ON_REQUEST)
        explain_debugger(explanation, effect);
    else if (explanation->subject.module->unoptimised && !explanation->is_exact &&
             !explanation->is_deoptimised)
        change(explanation, "run with --exact=off");
    if (minimal.is_on)
        blame_switch(explanation, &minimal, effect);
}

static void explain_precompiled(Explanation *explanation)
{
    Optimisation optimisation =
        precompiled_optimisation(explanation->session, explanation->subject.module);
    explanation->changes.size = 0;
    if (optimisation)
        because(explanation, "The image was compiled as %s code", optimisation_word(optimisation));
    else
        because(explanation, "The image does not show whether it was optimised");
    if (optimisation != OPTIMISATION_OFF) {
        offer_debuggable(explanation);
        return;
    }
    change(explanation, "run 'ilk ngen install --optimize' on the app");
    advise(explanation, "optimised");
}

/* The first switch that is off and so makes a method skip tier 0; or else a switch that is on. */
static Switch switch_against_quick_code(const Explanation *explanation)
{
    Switch found = switch_read(explanation->session, SWITCH_TIERS);
    if (found.is_on)
        found = switch_read(explanation->session, SWITCH_QUICK_JIT);
    if (found.is_on && explanation->kind.tier == TIER_OPTIMISED_AT_ONCE)
        found = switch_read(explanation->session, SWITCH_QUICK_LOOPS);
    return found;
}

/* Nothing keeps the JIT from optimising the subject. */
static void explain_tier(Explanation *explanation)
{
    CodeTier tier = explanation->kind.tier;
    Switch quick = switch_against_quick_code(explanation);
    if (tier == TIER_QUICK || tier == TIER_QUICK_PROFILED) {
        because(explanation, "Tiered compilation has compiled it quickly, without optimising, "
                             "until it has been called often");
        change(explanation, "call it more often, or set DOTNET_TieredCompilation=0");
        advise(explanation, "optimised");
        return;
    }
    if (tier == TIER_HOT || tier == TIER_HOT_PROFILED)
        because(explanation, "Tiered compilation has optimised it, because it was called often");
    else if (tier == TIER_HOT_LOOP)
        because(explanation,
                "A loop of it ran long, so the JIT optimised it and moved the frame there");
    else if (explanation->subject.method &&
             place_has_flag(explanation->subject, IMPL_AGGRESSIVE_OPTIMIZATION))
        because(explanation, "Its AggressiveOptimization makes the JIT optimise it at once");
    else if (!quick.is_on)
        because(explanation, "%s in %s makes the JIT optimise at once", quick.setting, quick.place);
    else if (tier == TIER_OPTIMISED_AT_ONCE)
        because(explanation, "The JIT optimised it at once, as it does a method that has both a "
                             "loop and stackalloc, or a tail call");
    else if (tier == TIER_REQUESTED)
        because(explanation, "A profiler has had it compiled again");
    else
        because(explanation, "Tiered compilation compiles each method quickly first, and optimises "
                             "those that are called often");
    offer_debuggable(explanation);
}

void explain_optimisation(Explanation *explanation)
{
    if (explanation->is_exact || explanation->is_deoptimised)
        change(explanation, "run with --exact=off%s",
               explanation->is_exact ? "" : " and without 'deoptimize'");
    explain_module_settings(explanation);
    if (explanation->subject.method && place_has_flag(explanation->subject, IMPL_NO_OPTIMIZATION)) {
        because(explanation, "It is marked NoOptimization");
        change(explanation, "remove that mark");
    } else if (explanation->is_precompiled) {
        explain_precompiled(explanation);
    } else if (!explanation->changes.size) {
        explain_tier(explanation);
    }
    advise(explanation, "optimised");
}
