#include "debug/code_kind/why.h"

#include <stdarg.h>

#include "debug/code_kind/why_parts.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"

void because(Explanation *explanation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_text(&explanation->reasons, "- ");
    buffer_format_list(&explanation->reasons, format, arguments);
    buffer_text(&explanation->reasons, ".\n");
    va_end(arguments);
}

void change(Explanation *explanation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_text(&explanation->changes, explanation->changes.size ? ", and " : "");
    buffer_format_list(&explanation->changes, format, arguments);
    va_end(arguments);
}

void advise(Explanation *explanation, const char *wanted)
{
    if (explanation->changes.size)
        buffer_format(&explanation->advice, "To get %s code, %s.\n", wanted,
                      buffer_string(&explanation->changes));
    explanation->changes.size = 0;
}

void blame_switch(Explanation *explanation, const Switch *culprit, const char *effect)
{
    because(explanation, "%s in %s %s", culprit->setting, culprit->place, effect);
    change(explanation, "remove %s from %s", culprit->setting, culprit->place);
}

static void explanation_deinit(Explanation *explanation)
{
    buffer_deinit(&explanation->reasons);
    buffer_deinit(&explanation->changes);
    buffer_deinit(&explanation->advice);
}

static bool find_subject(Session *session, Span text, Place *subject, Error *error)
{
    Location location;
    Error as_module;
    if (!text.size) {
        const Frame *frame = session_require_frame(session, error);
        *subject = frame ? frame->place : (Place){0};
        return frame;
    }
    *subject = (Place){session_find_module(session, text, &as_module), 0, 0};
    if (!subject->module &&
        !(session_parse_location(session, text, &location, &session->arena, error) &&
          session_find_place(session, &location, subject, error)))
        return span_ends_with(text, SPAN(".dll")) ? FAIL(error, "%s", as_module.message) : false;
    return subject->module->handle ||
           FAIL(error, "%.*s is not loaded yet", SPAN_ARGS(debug_module_name(subject->module)));
}

static void state_module(Buffer *text, const Explanation *explanation)
{
    Session *session = explanation->session;
    DebugModule *module = explanation->subject.module;
    CodeKind kind = code_kind_of_module(session, module);
    buffer_format(text, "%s runs ", explanation->file);
    code_kind_spell(text, kind);
    buffer_text(text, " code.\n");
}

/* A ReJIT requested since the method's last call does not show in the runtime's data until the next
 * call, so `is_requested` overrides that data. */
static CodeKind kind_of_next_call(const Explanation *explanation, bool is_requested)
{
    Session *session = explanation->session;
    Place method = explanation->subject;
    CompiledCode code;
    if (is_requested)
        return (CodeKind){TIER_REQUESTED, true, OPTIMISATION_OFF};
    return target_compiled_current(session->target, method.module->handle, place_token(method),
                                   &code)
               ? code_kind_of(session, method, &code)
               : (CodeKind){0};
}

/* A frame of the method is what the user is looking at, even if later calls run other code. */
static void state_method(Buffer *text, Explanation *explanation)
{
    Session *session = explanation->session;
    Place method = explanation->subject;
    const Frame *frame = session_frame_of_method(session, method);
    bool is_exact = exact_is_wanted(&session->exact, method) &&
                    !exact_rewrite(&session->exact, method)->refusal && !session->exact.refusal;
    bool is_deoptimised = target_method_is_deoptimized(method.module->handle, place_token(method));
    CodeKind next = kind_of_next_call(explanation, is_exact || is_deoptimised);
    explanation->kind = frame ? code_kind_of_frame(session, frame) : next;
    explanation->is_exact = frame ? frame->is_exact : is_exact;
    explanation->is_deoptimised = frame ? frame->is_deoptimised : is_deoptimised && !is_exact;
    if (!frame && !next.tier) {
        buffer_format(
            text,
            "%s has no code of its own yet: it has not been called, or only where it is inlined.\n",
            explanation->name);
        return;
    }
    buffer_format(text, "%s runs ", explanation->name);
    code_kind_spell(text, explanation->kind);
    if (next.tier && (next.is_jit != explanation->kind.is_jit ||
                      next.optimisation != explanation->kind.optimisation)) {
        buffer_format(text, " code in frame %zu. Its next call will run ", frame->number);
        code_kind_spell(text, next);
    }
    buffer_text(text, " code.\n");
}

static void explain_idle_switches(Explanation *explanation)
{
    CLEANUP(vector_deinit) Words settings = {0};
    switches_list_idle(explanation->session, explanation->subject.module, &settings);
    VECTOR_EACH (setting, &settings)
        because(explanation, "%.*s has no effect: this runtime does not read it",
                SPAN_ARGS(*setting));
}

static void explain_subject(Explanation *explanation)
{
    if (explanation->subject.module->is_dynamic_method) {
        because(explanation, "It is a DynamicMethod, which the JIT compiles once, and optimises "
                             "unless the module that it belongs to is debuggable");
        return;
    }
    explain_origin(explanation);
    explain_optimisation(explanation);
    explain_idle_switches(explanation);
}

bool session_explain(Session *session, Span subject, Buffer *text, Error *error)
{
    CLEANUP(explanation_deinit) Explanation explanation = {.session = session};
    if (!session_require_stop(session, error) ||
        !find_subject(session, subject, &explanation.subject, error))
        return false;
    CLEANUP(buffer_deinit) Buffer name = {0};
    Place place = explanation.subject;
    if (place.method)
        place_name_method(&name, place);
    explanation.name = buffer_string(&name);
    explanation.file = arena_string(&session->arena, debug_module_name(place.module));
    explanation.assembly = arena_string(&session->arena, debug_module_assembly(place.module));
    if (place.method)
        state_method(text, &explanation);
    else
        state_module(text, &explanation);
    explain_subject(&explanation);
    buffer_add(text, buffer_span(&explanation.reasons));
    buffer_add(text, buffer_span(&explanation.advice));
    return true;
}
