/* Calls: finding the methods that a name may mean. */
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
                             .passings = ARENA_NEW(arena, Passing, node->list.count + 2) + 1,
                             .texts = ARENA_NEW(arena, Span, node->list.count + 2) + 1,
                             .evaluator = evaluator};
    LIST_EACH (argument, &node->list) {
        arguments->labels[arguments->count] = argument->label;
        arguments->passings[arguments->count] = argument->passing;
        arguments->texts[arguments->count] = argument->text;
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
    return cells_write_back(evaluator);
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
    if (!meaning_of(evaluator, callee, &delegate) ||
        !look_further(evaluator, callee, false, &delegate))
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
    Value self;
    bool is_bound;
    if (!find_binding(evaluator, callee, result, &is_bound))
        return false;
    if (is_bound || scope_find_variable(scope, callee->name, result))
        return call_delegate(evaluator, callee, arguments, result);
    find_local_functions(scope, callee->name, &methods);
    if (methods.count)
        return call_local_function(evaluator, callee, &methods, arguments, result);
    find_declared_methods(evaluator->session, &scope->self, callee->name, &methods);
    find_enclosing_statics(evaluator, callee->name, &methods);
    if (!narrow_as_compiler(evaluator, &methods, arguments))
        widen_to_actual(evaluator->session, &scope->self, callee->name, arguments, &methods);
    find_enclosing_statics(evaluator, callee->name, &methods);
    return methods.count ? self_of(evaluator, &self) && call_best(evaluator, callee->name, &methods,
                                                                  &self, arguments, result)
                         : call_delegate(evaluator, callee, arguments, result);
}

/* A nullable is held as its underlying value, so GetValueOrDefault is implemented here. */
static bool get_value_or_default(Evaluator *evaluator, const Value *nullable,
                                 const Arguments *arguments, Value *result)
{
    const Type *inner = type_nullable_of(nullable->declared);
    if (evaluator->context->only_types) {
        CLEANUP(vector_deinit) Members methods = {0};
        members_declared(evaluator->session, nullable->declared, MEMBER_METHOD,
                         SPAN("GetValueOrDefault"), &methods);
        return call_best(evaluator, SPAN("GetValueOrDefault"), &methods, nullable, arguments,
                         result);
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

static Arguments with_receiver(const Arguments *arguments, const Node *node, const Value *receiver)
{
    Arguments all = *arguments;
    all.items--;
    all.labels--;
    all.passings--;
    all.texts--;
    all.count++;
    all.has_receiver = true;
    all.items[0] = *receiver;
    all.texts[0] = node->text;
    return all;
}

/* Whether to call one of the extension methods, which are then narrowed to the candidates. If
 * nothing else fits, those of the assemblies that are not loaded yet count too. */
static bool choose_extensions(Evaluator *evaluator, Span name, const Members *methods,
                              const Arguments *arguments, const Arguments *all, Members *extensions)
{
    Choice choice;
    scope_find_extensions(evaluator->scope, name, extensions);
    if (narrow_extensions(evaluator, extensions, all))
        return true;
    if (overload_choose(evaluator->session, methods, arguments, &choice))
        return false;
    if (overload_choose(evaluator->session, extensions, all, &choice))
        return true;
    extensions->count = 0;
    scope_find_all_extensions(evaluator->scope, name, extensions);
    return overload_choose(evaluator->session, extensions, all, &choice);
}

/* A member that holds a delegate, or one that a dynamic object makes up. */
static bool call_other_member(Evaluator *evaluator, const Node *callee, const Value *owner,
                              const Arguments *arguments, Value *result)
{
    Member holder;
    if (member_find(evaluator->session, owner->type ? owner->type : owner->declared,
                    MEMBER_FIELD | MEMBER_PROPERTY, callee->name, &holder))
        return call_delegate(evaluator, callee, arguments, result);
    return value_is_dynamic(evaluator->session, owner)
               ? call_dynamic_method(evaluator, callee, owner, arguments, result)
               : FAIL(evaluator->error, "%.*s has no method named %.*s",
                      SPAN_ARGS(callee->left->text), SPAN_ARGS(callee->name));
}

/* As in C#, the declared type's methods come first, and then the extension methods. Only then do
 * private methods count, and those of what the value really is. */
static bool call_on_value(Evaluator *evaluator, const Node *callee, const Meaning *owner,
                          Arguments *arguments, Value *result)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members methods = {0}, extensions = {0};
    if (type_nullable_of(owner->value.declared) && span_is(callee->name, "GetValueOrDefault"))
        return get_value_or_default(evaluator, &owner->value, arguments, result);
    find_declared_methods(session, &owner->value, callee->name, &methods);
    if (!narrow_as_compiler(evaluator, &methods, arguments)) {
        Arguments all = with_receiver(arguments, callee->left, &owner->value);
        widen_to_actual(session, &owner->value, callee->name, arguments, &methods);
        if (choose_extensions(evaluator, callee->name, &methods, arguments, &all, &extensions))
            return call_best(evaluator, callee->name, &extensions, NULL, &all, result);
    }
    if (!check_owner(evaluator, callee->left, owner))
        return false;
    return methods.count || (extensions.count && !value_is_dynamic(session, &owner->value))
               ? call_best(evaluator, callee->name, &methods, &owner->value, arguments, result)
               : call_other_member(evaluator, callee, &owner->value, arguments, result);
}

static bool call_on_type(Evaluator *evaluator, const Node *callee, const Meaning *owner,
                         const Arguments *arguments, Value *result)
{
    CLEANUP(vector_deinit) Members methods = {0};
    Choice ignored;
    bool is_found = false;
    if (!check_owner(evaluator, callee->left, owner))
        return false;
    find_statics(evaluator->session, owner->type, callee->name, &methods);
    if (!overload_choose(evaluator->session, &methods, arguments, &ignored) &&
        !call_static_extension(evaluator, owner->type, callee->name, arguments, result, &is_found))
        return false;
    return is_found ||
           (methods.count ? call_best(evaluator, callee->name, &methods, NULL, arguments, result)
                          : call_delegate(evaluator, callee, arguments, result));
}

bool names_method(Evaluator *evaluator, const Node *node, const Meaning *owner)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members methods = {0};
    if (!owner) {
        find_local_functions(evaluator->scope, node->name, &methods);
        find_declared_methods(session, &evaluator->scope->self, node->name, &methods);
        find_enclosing_statics(evaluator, node->name, &methods);
    } else if (owner->kind == MEANS_TYPE) {
        find_statics(session, owner->type, node->name, &methods);
    } else {
        find_declared_methods(session, &owner->value, node->name, &methods);
        members_all(session, owner->value.type, MEMBER_METHOD, node->name, &methods);
        if (!methods.count && node == evaluator->open)
            scope_find_extensions(evaluator->scope, node->name, &methods);
    }
    return methods.count && node->name.size;
}

bool meaning_of_call(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Node *callee = node->left;
    Meaning owner = {0};
    Arguments arguments;
    if (callee->kind == NODE_MEMBER && !(meaning_of(evaluator, callee->left, &owner) &&
                                         look_further(evaluator, callee->left, false, &owner) &&
                                         protect_original(evaluator, &owner)))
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
