/* The expressions that take arguments: calls and `new`. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"

bool arguments_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                  Arguments *arguments)
{
    Arena *arena = &evaluator->session->arena;
    *arguments = (Arguments){.items = ARENA_NEW(arena, Value, node->list.count + 2) + 1,
                             .labels = ARENA_NEW(arena, Span, node->list.count + 2) + 1,
                             .passings = ARENA_NEW(arena, Passing, node->list.count + 2) + 1};
    LIST_EACH (argument, &node->list) {
        arguments->labels[arguments->count] = argument->label;
        arguments->passings[arguments->count] = argument->passing;
        Value *value = &arguments->items[arguments->count++];
        if (!index_of(evaluator, argument, indexed, value) ||
            !keep_until(evaluator, argument->next, value))
            return false;
    }
    return true;
}

/* Whether the compiler would call one of the methods. If so, the inaccessible ones are removed. */
static bool narrow_as_compiler(Evaluator *evaluator, Members *methods, const Arguments *arguments)
{
    CLEANUP(vector_deinit) Members accessible = {0};
    Choice ignored;
    VECTOR_EACH (method, methods)
        if (scope_can_access(evaluator->scope, method))
            VECTOR_PUSH(&accessible, *method);
    if (!overload_choose_as_declared(evaluator->session, &accessible, arguments, &ignored))
        return false;
    VECTOR_REMOVE_IF(method, methods, !scope_can_access(evaluator->scope, method));
    return true;
}

/* A string constant that is passed to a call is a new object, and not the program's literal. */
static bool call_reference_equals(Evaluator *evaluator, const Arguments *arguments, Value *result)
{
    Value objects[] = {arguments->items[0], arguments->items[1]};
    bool are_identical;
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        if (!value_convert(evaluator->context, &objects[i], type_primitive(ELEMENT_OBJECT),
                           evaluator->error))
            return false;
    if (!values_are_identical(evaluator->context, objects[0], objects[1], &are_identical,
                              evaluator->error))
        return false;
    *result = value_scalar(ELEMENT_BOOLEAN, are_identical);
    return true;
}

bool call_best(Evaluator *evaluator, Span name, Members *methods, const Value *self,
               const Arguments *arguments, Value *result)
{
    Choice choice;
    narrow_as_compiler(evaluator, methods, arguments);
    if (!overload_require(evaluator->session, name, methods, arguments, &choice, evaluator->error))
        return false;
    const Member *method = &choice.method.member;
    if (method->owner->element == ELEMENT_OBJECT && span_is(method->name, "ReferenceEquals") &&
        !evaluator->context->only_types)
        return call_reference_equals(evaluator, arguments, result);
    if (!overload_call(evaluator->context, &choice, self, arguments, result, evaluator->error))
        return false;
    if (member_is_dynamic(method))
        bind_late(result);
    return true;
}

static void find_statics(Session *session, const Type *type, Span name, Members *methods)
{
    members_all(session, type, MEMBER_METHOD, name, methods);
    VECTOR_REMOVE_IF(method, methods, !member_is_static(method));
}

/* A nullable has only the methods of any object, and not the overloads of what it holds. */
static void find_declared_methods(Session *session, const Value *self, Span name, Members *methods)
{
    const Type *type = value_static_type(self);
    members_all(session,
                type_nullable_of(type) ? type_primitive(ELEMENT_OBJECT)
                                       : type_for_members(session, type),
                MEMBER_METHOD, name, methods);
}

/* If no method of the declared type fits, replaces `methods` with those of the run-time type. */
static void widen_to_actual(Session *session, const Value *self, Span name,
                            const Arguments *arguments, Members *methods)
{
    Choice ignored;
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
    members_all(evaluator->session,
                delegate.value.type ? delegate.value.type : delegate.value.declared, MEMBER_METHOD,
                SPAN("Invoke"), &methods);
    return methods.count
               ? call_best(evaluator, callee->text, &methods, &delegate.value, arguments, result)
               : FAIL(evaluator->error, "%.*s cannot be called", SPAN_ARGS(callee->text));
}

/* If `methods` is empty, adds the static methods of the innermost enclosing type that has any. */
static void find_enclosing_statics(Evaluator *evaluator, Span name, Members *methods)
{
    VECTOR_EACH (type, &evaluator->scope->enclosing)
        if (!methods->count)
            find_statics(evaluator->session, *type, name, methods);
}

static bool call_by_name(Evaluator *evaluator, const Node *callee, const Arguments *arguments,
                         Value *result)
{
    const NameScope *scope = evaluator->scope;
    CLEANUP(vector_deinit) Members methods = {0};
    if (scope_find_variable(scope, callee->name, result))
        return call_delegate(evaluator, callee, arguments, result);
    find_local_functions(scope, callee->name, &methods);
    if (methods.count)
        return call_local_function(evaluator, callee, &methods, arguments, result);
    find_declared_methods(evaluator->session, &scope->self, callee->name, &methods);
    find_enclosing_statics(evaluator, callee->name, &methods);
    if (!narrow_as_compiler(evaluator, &methods, arguments))
        widen_to_actual(evaluator->session, &scope->self, callee->name, arguments, &methods);
    find_enclosing_statics(evaluator, callee->name, &methods);
    return methods.count
               ? call_best(evaluator, callee->name, &methods, &scope->self, arguments, result)
               : call_delegate(evaluator, callee, arguments, result);
}

/* A nullable is held as its underlying value, so GetValueOrDefault is implemented here. */
static bool get_value_or_default(Evaluator *evaluator, const Value *nullable,
                                 const Arguments *arguments, Value *result)
{
    const Type *inner = type_nullable_of(nullable->declared);
    if (evaluator->context->only_types) {
        *result = value_sketched(inner);
        return true;
    }
    *result = nullable->kind != VALUE_NULL || !arguments->count ? *nullable : arguments->items[0];
    return result->kind == VALUE_NULL
               ? value_default(evaluator->context, inner, result, evaluator->error)
               : value_cast(evaluator->context, result, inner, evaluator->error);
}

/* Extension methods in an enclosing namespace hide those further out, and imported ones. */
static bool narrow_extensions(Evaluator *evaluator, Members *extensions, const Arguments *arguments)
{
    VECTOR_EACH (space, &evaluator->scope->spaces) {
        if (!space->size)
            break;
        CLEANUP(vector_deinit) Members near = {0};
        VECTOR_EACH (method, extensions) {
            Definition type = type_definition(evaluator->session, method->owner);
            if (span_equal(metadata_string(type.metadata, TYPE_DEF_NAMESPACE, type.row), *space))
                VECTOR_PUSH(&near, *method);
        }
        if (narrow_as_compiler(evaluator, &near, arguments)) {
            extensions->count = 0;
            VECTOR_EACH (method, &near)
                VECTOR_PUSH(extensions, *method);
            return true;
        }
    }
    return narrow_as_compiler(evaluator, extensions, arguments);
}

/* As in C#, the declared type's methods come first, and then the extension methods. Only then do
 * private methods count, and those of what the value really is. */
static bool call_on_value(Evaluator *evaluator, const Node *callee, const Meaning *owner,
                          Arguments *arguments, Value *result)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members methods = {0}, extensions = {0};
    Choice choice;
    Member holder;
    if (type_nullable_of(owner->value.declared) && span_is(callee->name, "GetValueOrDefault"))
        return get_value_or_default(evaluator, &owner->value, arguments, result);
    find_declared_methods(session, &owner->value, callee->name, &methods);
    if (!narrow_as_compiler(evaluator, &methods, arguments)) {
        Arguments all = {arguments->items - 1,  arguments->count + 1,    arguments->types,
                         arguments->labels - 1, arguments->passings - 1, .has_receiver = true};
        all.items[0] = owner->value;
        scope_find_extensions(evaluator->scope, callee->name, &extensions);
        widen_to_actual(session, &owner->value, callee->name, arguments, &methods);
        if (narrow_extensions(evaluator, &extensions, &all) ||
            (!overload_choose(session, &methods, arguments, &choice) &&
             overload_choose(session, &extensions, &all, &choice)))
            return call_best(evaluator, callee->name, &extensions, NULL, &all, result);
    }
    if (!check_owner(evaluator, callee->left, owner))
        return false;
    if (methods.count || extensions.count)
        return call_best(evaluator, callee->name, &methods, &owner->value, arguments, result);
    return member_find(session, owner->value.type ? owner->value.type : owner->value.declared,
                       MEMBER_FIELD | MEMBER_PROPERTY, callee->name, &holder)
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
    if (callee->kind == NODE_MEMBER &&
        !(meaning_of(evaluator, callee->left, &owner) && protect_original(evaluator, &owner)))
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
    if (evaluator->context->only_types) {
        meaning->value = value_sketched(type);
        return true;
    }
    /* The runtime makes a string through static methods that stand in for its constructors. */
    members_declared(evaluator->session, type, MEMBER_METHOD,
                     type->element == ELEMENT_STRING ? SPAN("Ctor") : SPAN(".ctor"), &constructors);
    if (type_is_value(type) && !arguments.count &&
        !overload_choose(evaluator->session, &constructors, &arguments, &ignored))
        return value_default(evaluator->context, type, &meaning->value, evaluator->error);
    return call_best(evaluator, node->left->text, &constructors, NULL, &arguments, &meaning->value);
}

/* The type that the others convert to, if there is one. */
static const Type *widest_type(Session *session, const Arguments *items)
{
    const Type *widest = NULL;
    for (uint32_t i = 0; i < items->count; i++) {
        const Type *type = value_static_type(&items->items[i]);
        if (type && (!widest || value_converts(session, &(Value){.declared = widest}, type)))
            widest = type;
    }
    return widest;
}

bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *element = NULL;
    Arguments items;
    Value length;
    if ((node->left && !type_of(evaluator, node->left, &element)) ||
        !arguments_of(evaluator, node, NULL, &items))
        return false;
    element = node->left ? element : widest_type(evaluator->session, &items);
    if (!element)
        return FAIL(evaluator->error, "the type of the array's elements is not clear");
    if (items.count || !node->right || evaluator->context->only_types)
        return array_of_values(evaluator->context, element, items.items, items.count,
                               &meaning->value, evaluator->error);
    return operand_of(evaluator, node->right, &length) &&
           value_convert(evaluator->context, &length, type_primitive(ELEMENT_I4),
                         evaluator->error) &&
           value_new_array(evaluator->context, element, (uint32_t)length.bits, &meaning->value,
                           evaluator->error);
}
