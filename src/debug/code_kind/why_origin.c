/* Why the code is precompiled, or the JIT's. */
#include "debug/code_kind/precompiled.h"
#include "debug/code_kind/why_parts.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "target/lifetime.h"

static void explain_image(Explanation *explanation)
{
    DebugModule *module = explanation->subject.module;
    CLEANUP(buffer_deinit) Buffer image = {0};
    precompiled_describe(&image, explanation->session, module);
    because(explanation, "%s is precompiled: %s", explanation->file, buffer_string(&image));
    Span verdict = precompiled_verdict(explanation->session, module);
    if (verdict.size)
        because(explanation, "The runtime's log says of it: \"%.*s\"", SPAN_ARGS(verdict));
}

static void explain_switch(Explanation *explanation, Switch culprit, const char *effect)
{
    if (!target_was_launched(explanation->session->target) ||
        !module_list_has(explanation->session->settings.no_precompiled,
                         span_of(explanation->assembly))) {
        blame_switch(explanation, &culprit, effect);
        return;
    }
    because(explanation, "The debugger's --no-precompiled has set %s, which %s", culprit.setting,
            effect);
    change(explanation, "run without --no-precompiled");
}

static void explain_absence(Explanation *explanation)
{
    const DebugModule *module = explanation->subject.module;
    because(explanation, "%s holds no precompiled code", explanation->file);
    if (module->origin == MODULE_FROM_FILE)
        change(explanation, "run 'ilk ngen install%s' on the app",
               module == explanation->session->program ? "" : " --with-dependencies");
    else
        change(explanation, *module->module.path ? "publish with PublishReadyToRun"
                                                 : "precompile it, and load it from a file");
}

static void explain_refusal(Explanation *explanation, ImageUse use)
{
    Session *session = explanation->session;
    DebugModule *module = explanation->subject.module;
    switch (use) {
    case IMAGE_SWITCHED_OFF:
        explain_switch(explanation, switch_read(session, SWITCH_PRECOMPILED),
                       "turns off all precompiled code");
        break;
    case IMAGE_EXCLUDED:
        explain_switch(explanation, switch_of_exclusion(session, module),
                       "turns off its precompiled code");
        break;
    case IMAGE_UNFIT:
        because(explanation, "%s", precompiled_unfitness(session, module));
        change(explanation, "precompile it again for this runtime");
        break;
    default:
        because(explanation, "The runtime uses precompiled code only from a file that it has "
                             "loaded once, and will not unload");
        change(explanation, "load it from its file, into the default context");
    }
}

static void explain_request(Explanation *explanation)
{
    if (explanation->is_exact) {
        because(explanation,
                "The debugger has rewritten it, so that it stops at every IL instruction");
        change(explanation, "run with --exact=off");
    } else if (explanation->is_deoptimised) {
        because(explanation, "The debugger has deoptimised it, or a method that it had inlined");
        change(explanation, "run with --exact=off and without 'deoptimize'");
    }
}

/* For a method whose module's image is in use. Returns whether the precompiled code would run if no
 * debugger were attached. */
static bool explain_method(Explanation *explanation)
{
    Place method = explanation->subject;
    CodeTier tier = explanation->kind.tier;
    if (place_has_flag(method, IMPL_AGGRESSIVE_OPTIMIZATION)) {
        because(explanation, "It is marked AggressiveOptimization, so it is never precompiled");
        change(explanation, "remove that mark");
    } else if (!precompiled_has_code(explanation->session, method) && tier != TIER_PRECOMPILED) {
        because(explanation, "The compiler left this method to the JIT, as it does where code "
                             "depends on the layout of another assembly's types");
        change(explanation, "publish it self-contained, with PublishReadyToRunComposite");
    } else if (tier == TIER_HOT || tier == TIER_HOT_PROFILED || tier == TIER_QUICK_PROFILED) {
        because(explanation, "It was called often, so the JIT has replaced its precompiled code");
        change(explanation, "set DOTNET_TieredCompilation=0");
    } else if (explanation->kind.is_jit && tier != TIER_REQUESTED) {
        because(explanation, "The runtime has passed over its precompiled code, which is for other "
                             "type arguments, or assumes what does not hold here");
        change(explanation, "precompile it on this machine, together with what it uses");
    } else {
        return true;
    }
    return false;
}

static void explain_tiers(Explanation *explanation)
{
    Switch tiers = switch_read(explanation->session, SWITCH_TIERS);
    if (!tiers.is_on)
        because(explanation, "%s in %s keeps precompiled code for good", tiers.setting,
                tiers.place);
    else if (module_jit_optimisation(explanation->session, explanation->subject.module) ==
             OPTIMISATION_ON)
        because(
            explanation,
            "Tiered compilation is on, so the JIT replaces precompiled code that is called often");
}

void explain_origin(Explanation *explanation)
{
    DebugModule *module = explanation->subject.module;
    ImageUse use = precompiled_use(explanation->session, module);
    if (use == IMAGE_ABSENT)
        explain_absence(explanation);
    else
        explain_image(explanation);
    if (use > IMAGE_IN_USE)
        explain_refusal(explanation, use);
    bool is_precompiled = use == IMAGE_IN_USE &&
                          (!explanation->subject.method || explain_method(explanation)) &&
                          !explanation->kind.is_jit;
    explain_request(explanation);
    if (is_precompiled) {
        explain_tiers(explanation);
        change(explanation, "run with --no-precompiled=%s", explanation->assembly);
    }
    explanation->is_precompiled = is_precompiled;
    advise(explanation, is_precompiled ? "jit" : "precompiled");
}
