/* The target `expression`: all that users type at the debugger as an expression, a message or a
 * location. The process has no runtime, so only what needs no call and no variable has a value. */
#include "debug/expressions/evaluate.h"
#include "debug/expressions/template.h"
#include "debug/session/session_private.h"
#include "harness.h"
#include "target/cordebug/process_private.h"

static void show_value(const Context *context, Span text)
{
    CLEANUP(buffer_deinit) Buffer shown = {0};
    ValueStyle style = style_take(&text, (ValueStyle){.detail = DETAIL_FULL});
    Value value;
    Error error = {0};
    expression_as_operand(context->session, text);
    if (!explained(evaluate(context, text, &value, &error), &error))
        return;
    value_spell(context, &shown, &value, style);
    value_spell_type(&shown, &value);
}

/* Setting it fails at the last step, as it has no place. */
static void set_variable(const Context *context, Span text)
{
    const Type *types[] = {type_primitive(ELEMENT_U1), type_primitive(ELEMENT_I8),
                           type_primitive(ELEMENT_R4), type_primitive(ELEMENT_DECIMAL),
                           type_core(context->session, "System", "DayOfWeek")};
    VARIANTS_EACH (type, COUNT_OF(types)) {
        Value value;
        Error error = {0};
        explained(evaluate_into(context, &(Value){.declared = types[type]}, text, &value, &error),
                  &error);
    }
}

static void use_otherwise(const Context *context, Span text)
{
    CLEANUP(buffer_deinit) Buffer message = {0};
    CLEANUP(vector_deinit) Words words = {0};
    Location location;
    HitRule rule;
    Error of_location = {0}, of_rule = {0};
    template_expand_message(context, &message, text);
    evaluate_completions(context, text, &words);
    explained(location_parse(&location, text, &context->session->arena, &of_location),
              &of_location);
    explained(hit_rule_parse(&rule, text, &of_rule), &of_rule);
}

/* It stays open from the first run on, as finding a type by its name takes an index. */
static DebugModule *core_library(void)
{
    static const PathMap no_rules;
    static DebugModule *module;
    Error error;
    if (!module) {
        module = debug_module_create(fixture_path("System.Private.CoreLib.dll"), &no_rules);
        if (!debug_module_read_file(module, &error))
            finding("%s", error.message);
    }
    return module;
}

void fuzz_expression(Span input)
{
    Session session;
    session_init(&session, &(SessionListener){.notices = ignored_notices});
    Target without_runtime = {0};
    session.target = &without_runtime;
    VECTOR_PUSH(&session.modules, core_library());
    Context asked = context_of_frame(&session, NULL), context = context_limited(&asked, CALLS_NONE);
    show_value(&context, input);
    set_variable(&context, input);
    use_otherwise(&context, input);
    session.modules.count = 0;
    session.target = NULL;
    arena_deinit(&without_runtime.stop_arena);
    session_deinit(&session);
}
