/* The expressions that take arguments: calls and `new`. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/values/invoke.h"

bool arguments_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                  Arguments *arguments)
{
    Arena *arena = &evaluator->session->arena;
    *arguments = (Arguments){.items = ARENA_NEW(arena, Value, node->list.count + 2) + 1,
                             .labels = ARENA_NEW(arena, Span, node->list.count + 2) + 1};
    LIST_EACH (argument, &node->list) {
        arguments->labels[arguments->count] = argument->label;
        if (!index_of(evaluator, argument, indexed, &arguments->items[arguments->count++]))
            return false;
    }
    return true;
}

bool call_best(Evaluator *evaluator, Span name, const Members *methods, const Value *self,
               const Arguments *arguments, Value *result)
{
    Choice choice;
    return overload_require(evaluator->session, name, methods, arguments, &choice,
                            evaluator->error) &&
           overload_call(evaluator->context, &choice, self, arguments, result, evaluator->error);
}

static void find_statics(Session *session, const Type *type, Span name, Members *methods)
{
    members_all(session, type, MEMBER_METHOD, name, methods);
    VECTOR_REMOVE_IF(method, methods, !member_is_static(method));
}

/* Those of its declared type if one of them fits, or else those of what it really is. */
static void find_methods(Session *session, const Value *self, Span name, const Arguments *arguments,
                         Members *methods)
{
    Choice ignored;
    if (!type_nullable_of(self->declared))
        members_all(session, self->declared, MEMBER_METHOD, name, methods);
    if (overload_choose(session, methods, arguments, &ignored) || !self->type)
        return;
    methods->count = 0;
    members_all(session, self->type, MEMBER_METHOD, name, methods);
}

static bool call_delegate(Evaluator *evaluator, const Node *callee, const Arguments *arguments,
                          Value *result)
{
    Meaning delegate;
    CLEANUP(vector_deinit) Members methods = {0};
    if (!meaning_of(evaluator, callee, &delegate))
        return false;
    if (delegate.kind == MEANS_NAMESPACE)
        return fail_unknown(evaluator, callee, "method");
    if (!check_owner(evaluator, callee, &delegate))
        return false;
    members_all(evaluator->session, delegate.value.type, MEMBER_METHOD, SPAN("Invoke"), &methods);
    return methods.count
               ? call_best(evaluator, callee->text, &methods, &delegate.value, arguments, result)
               : FAIL(evaluator->error, "%.*s cannot be called", SPAN_ARGS(callee->text));
}

static bool call_by_name(Evaluator *evaluator, const Node *callee, const Arguments *arguments,
                         Value *result)
{
    const Scope *scope = evaluator->scope;
    CLEANUP(vector_deinit) Members methods = {0};
    if (scope_find_variable(scope, callee->name, result))
        return call_delegate(evaluator, callee, arguments, result);
    find_local_functions(scope, callee->name, &methods);
    if (methods.count)
        return call_local_function(evaluator, callee, &methods, arguments, result);
    find_methods(evaluator->session, &scope->self, callee->name, arguments, &methods);
    VECTOR_EACH (type, &scope->enclosing)
        if (!methods.count)
            find_statics(evaluator->session, *type, callee->name, &methods);
    return methods.count
               ? call_best(evaluator, callee->name, &methods, &scope->self, arguments, result)
               : call_delegate(evaluator, callee, arguments, result);
}

/* A nullable has been opened, so its own method is done here. */
static bool get_value_or_default(Evaluator *evaluator, const Value *nullable,
                                 const Arguments *arguments, Value *result)
{
    const Type *inner = type_nullable_of(nullable->declared);
    *result = nullable->kind != VALUE_NULL || !arguments->count ? *nullable : arguments->items[0];
    return result->kind == VALUE_NULL
               ? value_default(evaluator->context, inner, result, evaluator->error)
               : value_cast(evaluator->context, result, inner, evaluator->error);
}

static bool call_on_value(Evaluator *evaluator, const Node *callee, const Meaning *owner,
                          Arguments *arguments, Value *result)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members methods = {0}, extensions = {0};
    Choice choice;
    Member holder;
    if (type_nullable_of(owner->value.declared) && span_is(callee->name, "GetValueOrDefault"))
        return get_value_or_default(evaluator, &owner->value, arguments, result);
    find_methods(session, &owner->value, callee->name, arguments, &methods);
    if (!overload_choose(session, &methods, arguments, &choice)) {
        Arguments all = {arguments->items - 1, arguments->count + 1, arguments->types,
                         arguments->labels - 1};
        all.items[0] = owner->value;
        scope_find_extensions(evaluator->scope, callee->name, &extensions);
        if (overload_choose(session, &extensions, &all, &choice))
            return call_best(evaluator, callee->name, &extensions, NULL, &all, result);
    }
    if (!check_owner(evaluator, callee->left, owner))
        return false;
    if (methods.count || extensions.count)
        return call_best(evaluator, callee->name, &methods, &owner->value, arguments, result);
    return member_find(session, owner->value.type, MEMBER_FIELD | MEMBER_PROPERTY, callee->name,
                       &holder)
               ? call_delegate(evaluator, callee, arguments, result)
               : FAIL(evaluator->error, "%.*s has no method named %.*s",
                      SPAN_ARGS(callee->left->text), SPAN_ARGS(callee->name));
}

static bool call_on_type(Evaluator *evaluator, const Node *callee, const Meaning *owner,
                         const Arguments *arguments, Value *result)
{
    CLEANUP(vector_deinit) Members methods = {0};
    if (!check_owner(evaluator, callee->left, owner))
        return false;
    find_statics(evaluator->session, owner->type, callee->name, &methods);
    return methods.count ? call_best(evaluator, callee->name, &methods, NULL, arguments, result)
                         : call_delegate(evaluator, callee, arguments, result);
}

bool meaning_of_call(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Node *callee = node->left;
    Meaning owner = {0};
    Arguments arguments;
    if (callee->kind == NODE_MEMBER && !meaning_of(evaluator, callee->left, &owner))
        return false;
    meaning->kind = owner.kind == MEANS_SKIPPED ? MEANS_SKIPPED : MEANS_VALUE;
    if (owner.kind == MEANS_SKIPPED || !arguments_of(evaluator, node, NULL, &arguments))
        return owner.kind == MEANS_SKIPPED;
    if (callee->kind != NODE_NAME && callee->kind != NODE_MEMBER)
        return call_delegate(evaluator, callee, &arguments, &meaning->value);
    if (!type_arguments_of(evaluator, callee, &arguments.types))
        return false;
    callee = name_as_declared(evaluator, callee, callee->kind == NODE_NAME ? NULL : &owner);
    if (callee->kind == NODE_NAME)
        return call_by_name(evaluator, callee, &arguments, &meaning->value);
    return owner.kind == MEANS_VALUE
               ? call_on_value(evaluator, callee, &owner, &arguments, &meaning->value)
               : call_on_type(evaluator, callee, &owner, &arguments, &meaning->value);
}

/* New objects. */

bool meaning_of_new(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    Arguments arguments;
    CLEANUP(vector_deinit) Members constructors = {0};
    Choice ignored;
    if (!type_of(evaluator, node->left, &type) || !arguments_of(evaluator, node, NULL, &arguments))
        return false;
    /* The runtime makes a string through static methods that stand in for its constructors. */
    members_declared(evaluator->session, type, MEMBER_METHOD,
                     type->element == ELEMENT_STRING ? SPAN("Ctor") : SPAN(".ctor"), &constructors);
    if (type_is_value(type) && !arguments.count &&
        !overload_choose(evaluator->session, &constructors, &arguments, &ignored))
        return value_default(evaluator->context, type, &meaning->value, evaluator->error);
    return call_best(evaluator, node->left->text, &constructors, NULL, &arguments, &meaning->value);
}

bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *element = NULL;
    Arguments items;
    Value length;
    if ((node->left && !type_of(evaluator, node->left, &element)) ||
        !arguments_of(evaluator, node, NULL, &items))
        return false;
    for (uint32_t i = 0; !node->left && i < items.count; i++)
        if (!element || (items.items[i].type && type_converts(evaluator->session, element,
                                                              value_static_type(&items.items[i]))))
            element = value_static_type(&items.items[i]);
    if (!element)
        return FAIL(evaluator->error, "the type of the array's elements is not clear");
    if (items.count || !node->right)
        return array_of_values(evaluator->context, element, items.items, items.count,
                               &meaning->value, evaluator->error);
    return operand_of(evaluator, node->right, &length) &&
           value_convert(evaluator->context, &length, type_primitive(ELEMENT_I4),
                         evaluator->error) &&
           value_new_array(evaluator->context, element, (uint32_t)length.bits, &meaning->value,
                           evaluator->error);
}
