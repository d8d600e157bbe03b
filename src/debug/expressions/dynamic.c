/* The members that an object makes up at run time, as `dynamic` finds them. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/items.h"

#define BINDER "Microsoft.CSharp.RuntimeBinder."
#define ARGUMENT BINDER "CSharpArgumentInfo.Create(0, null)"

bool value_is_dynamic(Session *session, const Value *value)
{
    CLEANUP(vector_deinit) Types ancestors = {0};
    if (value->kind == VALUE_OBJECT)
        type_ancestors(session, value->type, &ancestors);
    VECTOR_EACH (ancestor, &ancestors)
        if (type_is(*ancestor, "System.Dynamic", "IDynamicMetaObjectProvider"))
            return true;
    return false;
}

/* Makes a call site, as the compiler does, and uses it once. `binder` is the call that makes its
 * binder, without the last argument. */
static bool use_call_site(Evaluator *evaluator, const char *binder, const Value *object,
                          const Arguments *arguments, Value *result)
{
    CLEANUP(buffer_deinit) Buffer types = {0}, infos = {0}, names = {0};
    BoundName *outer = *evaluator->bindings;
    for (uint32_t i = 0; i <= arguments->count; i++) {
        const char *name = il_text(evaluator->context, "$argument%u", i);
        bind_name(evaluator, span_of(name), i ? arguments->items[i - 1] : *object);
        buffer_text(&types, "object, ");
        buffer_text(&infos, ARGUMENT ", ");
        buffer_format(&names, ", %s", name);
    }
    const char *text =
        il_text(evaluator->context,
                "System.Runtime.CompilerServices.CallSite<System.Func<System.Runtime."
                "CompilerServices.CallSite, "
                "%sobject>>.Create(" BINDER
                "Binder.%s, new[] {%s})) is var $site ? $site.Target($site%s) : null",
                buffer_string(&types), binder, buffer_string(&infos), buffer_string(&names));
    const Node *tree =
        expression_parse(evaluator->session, span_of(text), (Grammar){0}, evaluator->error);
    bool is_sound = tree && value_of(evaluator, tree, result);
    *evaluator->bindings = outer;
    bind_late(result);
    return is_sound;
}

/* An ExpandoObject is also a dictionary, through which a member can be set. */
static bool set_expando_member(Evaluator *evaluator, const Node *node, const Value *object,
                               Value *target)
{
    TypeList arguments = type_list_create(&evaluator->session->arena, 2);
    arguments.items[0] = type_primitive(ELEMENT_STRING);
    arguments.items[1] = type_primitive(ELEMENT_OBJECT);
    Value dictionary = *object, key = value_of_text(evaluator->session, node->name);
    dictionary.declared = scope_find_type_in(evaluator->scope, SPAN("System.Collections.Generic"),
                                             SPAN("IDictionary"), arguments);
    Node *index =
        node_make(evaluator, NODE_INDEX, node, node_of_value(evaluator, node, &dictionary));
    Meaning meaning;
    if (!target_of(evaluator,
                   node_with_item(evaluator, index, node_of_value(evaluator, node, &key)),
                   evaluator->reads_target, &meaning))
        return false;
    *target = meaning.value;
    return true;
}

bool use_dynamic_member(Evaluator *evaluator, const Node *node, const Value *object, Value *result)
{
    Items items = items_in_fields(evaluator->session, object);
    if (items.kind == ITEMS_OF_EXPANDO && node == evaluator->target)
        return set_expando_member(evaluator, node, object, result);
    for (uint32_t i = 0; items.kind == ITEMS_OF_EXPANDO && i < items.count; i++) {
        Item item = items_at(evaluator->session, &items, i);
        CLEANUP(buffer_deinit) Buffer name = {0};
        value_append_string(&name, &item.key);
        *result = item.value;
        bind_late(result);
        if (span_equal(buffer_span(&name), node->name))
            return true;
    }
    if (items.kind == ITEMS_OF_EXPANDO || evaluator->context->only_types)
        return FAIL(evaluator->error, "%.*s has no member named %.*s", SPAN_ARGS(node->left->text),
                    SPAN_ARGS(node->name));
    return use_call_site(
        evaluator,
        il_text(evaluator->context, "GetMember(0, \"%.*s\", typeof(object)", SPAN_ARGS(node->name)),
        object, &(Arguments){0}, result);
}

bool call_dynamic_method(Evaluator *evaluator, const Node *callee, const Value *object,
                         const Arguments *arguments, Value *result)
{
    if (evaluator->context->only_types)
        return FAIL(evaluator->error, "the type of %.*s is known only once it has run",
                    SPAN_ARGS(callee->text));
    return use_call_site(evaluator,
                         il_text(evaluator->context,
                                 "InvokeMember(0, \"%.*s\", null, typeof(object)",
                                 SPAN_ARGS(callee->name)),
                         object, arguments, result);
}
