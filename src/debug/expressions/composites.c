/* The values that are put together from others: tuples and interpolated strings. */
#include "debug/expressions/compile/emitter.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/pending.h"
#include "debug/expressions/tuples.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"

static const Type *nest_tuple(const NameScope *scope, TypeList elements)
{
    TypeList arguments = elements;
    if (elements.count > TUPLE_REST) {
        arguments = type_list_create(&scope->context->session->arena, TUPLE_REST + 1);
        for (uint32_t i = 0; i < TUPLE_REST; i++)
            arguments.items[i] = elements.items[i];
        arguments.items[TUPLE_REST] =
            nest_tuple(scope, (TypeList){elements.items + TUPLE_REST, elements.count - TUPLE_REST});
    }
    return scope_find_type_in(scope, SPAN("System"), SPAN("ValueTuple"), arguments);
}

/* An element of a value that has no label is named after its variable. */
static bool make_tuple_type(Evaluator *evaluator, const Node *node, TypeList elements,
                            const Type **type)
{
    const Type *plain = nest_tuple(evaluator->scope, elements);
    if (!plain)
        return FAIL(evaluator->error, "the core library is not loaded");
    Span *names = ARENA_NEW(&evaluator->session->arena, Span, elements.count);
    Type *named = ARENA_NEW(&evaluator->session->arena, Type, 1);
    *named = *plain;
    named->names = names;
    LIST_EACH (element, &node->list) {
        bool names_itself = node->kind == NODE_TUPLE && !element->label.size &&
                            (element->kind == NODE_NAME || element->kind == NODE_MEMBER);
        *names++ = names_itself ? element->name : element->label;
    }
    *type = named;
    return true;
}

bool meaning_of_tuple_type(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    TypeList elements;
    meaning->kind = MEANS_TYPE;
    return type_arguments_of(evaluator, node, &elements) &&
           make_tuple_type(evaluator, node, elements, &meaning->type);
}

bool meaning_of_tuple(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Arguments values;
    const Type *type;
    if (!arguments_of(evaluator, node, NULL, &values))
        return false;
    TypeList elements = type_list_create(&evaluator->session->arena, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        if (values.items[i].pending &&
            !pending_settle(evaluator->context, &values.items[i], evaluator->error))
            return false;
        const Type *own = value_static_type(&values.items[i]);
        elements.items[i] = own ? own : type_primitive(ELEMENT_OBJECT);
    }
    return make_tuple_type(evaluator, node, elements, &type) &&
           tuple_of_values(evaluator->context, type, values.items, &meaning->value,
                           evaluator->error);
}

/* Formats an interpolation hole by calling String.Format in the program. An object needs the call
 * even without a format, since it may be IFormattable. */
bool meaning_of_hole(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Session *session = evaluator->session;
    if (!operand_of(evaluator, node->left, &meaning->value))
        return false;
    if (type_is_by_ref_like(session, value_static_type(&meaning->value)) &&
        !call_member_of(evaluator, node_of_value(evaluator, node, &meaning->value), "ToString",
                        NULL, 0, &meaning->value))
        return false;
    if (!node->literal.length && meaning->value.kind != VALUE_OBJECT &&
        !evaluator->context->emitter)
        return true;
    CLEANUP(buffer_deinit) Buffer format = {0};
    buffer_text(&format, "{0");
    if (node->literal.length)
        value_append_string(&format, &node->literal);
    buffer_char(&format, '}');
    Value arguments[2] = {value_of_text(session, buffer_span(&format)), meaning->value};
    MethodInstance method;
    return method_find(session, type_primitive(ELEMENT_STRING), "Format", "string,object", &method,
                       evaluator->error) &&
           (!evaluator->context->emitter ||
            value_convert(evaluator->context, &arguments[1], type_primitive(ELEMENT_OBJECT),
                          evaluator->error)) &&
           call_method(evaluator->context, &method, NULL, arguments, &meaning->value,
                       evaluator->error);
}

static bool emit_text(Evaluator *evaluator, const Node *node, Value *text)
{
    const Context *context = evaluator->context;
    *text = value_string(evaluator->session, (Span){0});
    LIST_EACH (part, &node->list) {
        Value value;
        if (!value_of(evaluator, part, &value))
            return false;
        *text = emit_value(context, type_primitive(ELEMENT_STRING),
                           "%s\n%s\ncall string " IL_CORE "System.String::Concat(string, string)",
                           il_load(context, text), il_load(context, &value));
    }
    return true;
}

bool meaning_of_text(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (evaluator->context->only_types)
        return emit_text(evaluator, node, &meaning->value);
    LIST_EACH (part, &node->list) {
        Value value;
        if (!value_of(evaluator, part, &value) ||
            !append_as_text(evaluator->context, &units, &value, evaluator->error))
            return false;
    }
    meaning->value = value_string(evaluator->session, buffer_span(&units));
    return true;
}
