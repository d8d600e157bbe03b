#include "debug/values/invoke.h"

#include <assert.h>

#include "debug/expressions/type_parameters.h"
#include "debug/session/calls.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/exception.h"
#include "debug/values/simulation.h"
#include "debug/values/type_text.h"
#include "target/heap.h"

static void call_deinit(TargetCall *call)
{
    vector_deinit(&call->type_arguments);
    vector_deinit(&call->arguments);
}

static void add_type_arguments(Session *session, TargetCall *call, TypeList types)
{
    for (uint32_t i = 0; i < types.count; i++)
        VECTOR_PUSH(&call->type_arguments, type_to_runtime(session, types.items[i]));
}

static bool check_policy(const Context *context, Value *result, Error *error)
{
    if (context->calls == CALLS_ASKED ||
        (context->calls == CALLS_TO_SHOW && context_shows_by_calls(context)))
        return true;
    *result = (Value){.needs_call = true};
    return FAIL(error, "that would run the program's code");
}

static bool perform(const Context *context, const TargetCall *call, const Type *declared,
                    Value *result, Error *error)
{
    Session *session = context->session;
    if (!check_policy(context, result, error))
        return false;
    TargetValue *handle = NULL;
    CallOutcome outcome = session_call(session, call, context->deadline, &handle, error);
    if (outcome != CALL_RETURNED && outcome != CALL_THREW)
        return false;
    *result = value_read(session, handle, outcome == CALL_RETURNED ? declared : NULL);
    result->variable = NULL;
    return outcome == CALL_RETURNED || exception_fail(context, result, error);
}

bool value_new_blank(const Context *context, const Type *type, Value *result, Error *error)
{
    Session *session = context->session;
    Definition definition = type_definition(session, type);
    if (!definition.row || type_is_by_ref_like(session, type))
        return FAIL(error, "cannot make a %s", type_text(&session->arena, type));
    CLEANUP(call_deinit)
    TargetCall call = {TARGET_CALL_NEW_BLANK, definition.module->handle,
                       .token = definition_token(definition)};
    add_type_arguments(session, &call, type->arguments);
    return perform(context, &call, type, result, error);
}

bool value_default(const Context *context, const Type *type, Value *result, Error *error)
{
    if (!type_is_value(type) || type_nullable_of(type))
        *result = (Value){VALUE_NULL, .declared = type};
    else if (type_keyword(type))
        *result = value_scalar(type->element, 0);
    else if (type_enum_element(context->session, type))
        *result = value_as_enum(context->session, (Value){0}, type);
    else
        return value_new_blank(context, type, result, error);
    return true;
}

/* Calls GC.AllocateArray, because ICorDebugEval cannot create arrays of structs. */
bool value_new_array(const Context *context, const Type *element, uint32_t length, Value *result,
                     Error *error)
{
    Session *session = context->session;
    Member allocate;
    if (!member_find(session, type_core(session, "System", "GC"), MEMBER_METHOD,
                     SPAN("AllocateArray"), &allocate))
        return FAIL(error, "the core library cannot make an array");
    TypeList types = type_list_create(&session->arena, 1);
    types.items[0] = element;
    MethodInstance method = method_instantiate(session, &allocate, types);
    const Value arguments[] = {value_scalar(ELEMENT_I4, length),
                               value_scalar(ELEMENT_BOOLEAN, false)};
    return method.signature.parameters.count == COUNT_OF(arguments)
               ? invoke(context, &method, NULL, arguments, result, error)
               : FAIL(error, "the core library cannot make an array");
}

bool value_to_reference(const Context *context, const Value *value, TargetValue **reference,
                        Error *error)
{
    *reference = value->kind == VALUE_NULL ? NULL : value->handle;
    if (value->kind == VALUE_NULL || target_value_is_reference(value->handle))
        return true;
    if (value->kind < VALUE_NULL)
        return FAIL(error, "a value that it needs is unavailable");
    Value made = {0};
    bool is_made =
        value->kind == VALUE_STRING
            ? perform(context, &(TargetCall){TARGET_CALL_NEW_STRING, .units = value->units}, NULL,
                      &made, error)
            : value_new_blank(context, value->type, &made, error) &&
                  (value->kind == VALUE_SCALAR
                       ? value_write_scalar(made.handle, value, error)
                       : target_value_copy(made.handle, value->handle, error));
    *reference = made.handle;
    return is_made;
}

/* The runtime makes literals only of the types that have one size everywhere. */
static TargetValue *literal_of(Session *session, const Value *scalar)
{
    return target_literal(session->target, session->selected_thread,
                          element_size(scalar->element) ? scalar->element : ELEMENT_U8,
                          scalar->bits);
}

/* A by-ref needs a variable to refer to, so a value that has none gets one in a new array. */
static bool give_variable(const Context *context, Value *value, const Type *type, Error *error)
{
    Value array;
    if (!value_new_array(context, type, 1, &array, error))
        return false;
    Value element = value_element(context->session, &array, 0);
    if (!value_assign(context, &element, value, error))
        return false;
    value->variable = element.variable;
    return true;
}

static bool add_argument(const Context *context, TargetCall *call, const Value *value,
                         const Type *parameter, Error *error)
{
    Session *session = context->session;
    Value real = *value;
    if (!value_realise(context, &real, error))
        return false;
    value = &real;
    TargetValue *argument = value->kind == VALUE_NULL ? NULL : value->handle;
    if (type_is_by_ref_like(session, type_without_by_ref(parameter)))
        return FAIL(error, "the runtime cannot pass a %s to a call from a debugger",
                    type_text(&session->arena, type_without_by_ref(parameter)));
    if (!value_check_bound(value, error))
        return false;
    if (parameter->element == ELEMENT_BY_REF && !real.variable &&
        !give_variable(context, &real, type_inner(parameter), error))
        return false;
    if (parameter->element == ELEMENT_BY_REF)
        argument = value->variable;
    else if (type_is_value(parameter) && !type_nullable_of(parameter) &&
             value->kind == VALUE_SCALAR && value->element != ELEMENT_DECIMAL)
        argument = literal_of(session, value);
    else if ((!argument || !type_is_value(parameter) || type_nullable_of(parameter)) &&
             !value_to_reference(context, value, &argument, error))
        return false;
    VECTOR_PUSH(&call->arguments,
                argument
                    ? argument
                    : target_literal(session->target, session->selected_thread, ELEMENT_CLASS, 0));
    return true;
}

/* A struct's own method gets the struct where it is, and so may change it. */
static bool add_self(const Context *context, TargetCall *call, const Value *self, const Type *owner,
                     Error *error)
{
    bool stays_in_place = self->kind == VALUE_OBJECT && type_is_value(owner);
    return add_argument(context, call, self,
                        stays_in_place ? owner : type_primitive(ELEMENT_OBJECT), error);
}

static bool call_in_process(const Context *context, const MethodInstance *method, const Value *self,
                            const Value *arguments, Value *result, Error *error)
{
    Session *session = context->session;
    const Member *member = &method->member;
    const Signature *signature = &method->signature;
    bool constructs = !self && !member_is_static(member);
    const Type *declared = constructs ? member->owner : signature->result;
    if (type_is_by_ref_like(session, declared))
        return FAIL(error, "the runtime cannot return a %s from a call by a debugger",
                    type_text(&session->arena, declared));
    CLEANUP(call_deinit)
    TargetCall call = {constructs ? TARGET_CALL_CONSTRUCTOR : TARGET_CALL_METHOD,
                       member->module->handle, .token = member_token(member)};
    add_type_arguments(session, &call, member->owner->arguments);
    add_type_arguments(session, &call, method->type_arguments);
    if (self && !add_self(context, &call, self, member->owner, error))
        return false;
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        if (!add_argument(context, &call, &arguments[i], signature->parameters.items[i], error))
            return false;
    if (!perform(context, &call, declared, result, error))
        return false;
    if (declared->element == ELEMENT_VOID)
        *result = (Value){VALUE_VOID, .type = declared};
    /* The runtime boxes a generic struct as the form that all reference types share. */
    if (result->kind == VALUE_OBJECT && type_is_value(declared) && !type_nullable_of(declared))
        result->type = type_as_argument(session, declared);
    return true;
}

bool invoke(const Context *context, const MethodInstance *method, const Value *self,
            const Value *arguments, Value *result, Error *error)
{
    return check_policy(context, result, error) &&
           (context->calls == CALLS_ASKED ? call_in_process : simulate_call)(
               context, method, self, arguments, result, error);
}

bool invoke_or_simulate(const Context *context, const MethodInstance *method, const Value *self,
                        const Value *arguments, Value *result, Error *error)
{
    Target *target = context->session->target;
    unsigned epoch = target_epoch(target);
    Value object = self ? *self : (Value){0};
    if (invoke(context, method, self, arguments, result, error))
        return true;
    bool has_run = target_epoch(target) != epoch;
    return context->calls == CALLS_ASKED && !has_run &&
           simulate_reading_call(context, method, self ? &object : NULL, arguments, result, error);
}

bool invoke_named(const Context *context, const Value *self, const char *name, Value *result,
                  Error *error)
{
    MethodInstance method;
    Value object = *self;
    if (!method_find(context->session, self->type, name, "", &method, error))
        return false;
    assert(!method.signature.parameters.count);
    return invoke(context, &method, &object, NULL, result, error);
}

/* Evaluates `new T[0].GetType().GetElementType()`, since a debugger can get a System.Type only from
 * an object. Nearly any type can have an array, and creating one runs none of the type's code. */
bool value_of_type(const Context *context, const Type *type, Value *result, Error *error)
{
    Value array, array_type;
    return value_new_array(context, type, 0, &array, error) &&
           invoke_named(context, &array, "GetType", &array_type, error) &&
           invoke_named(context, &array_type, "GetElementType", result, error);
}

bool type_initialise(const Context *context, const Type *type, Error *error)
{
    Session *session = context->session;
    const Type *helpers = type_core(session, "System.Runtime.CompilerServices", "RuntimeHelpers");
    MethodInstance run;
    Value object, handle, ignored;
    return method_find(session, helpers, "RunClassConstructor", "RuntimeTypeHandle", &run, error) &&
           value_of_type(context, type, &object, error) &&
           invoke_named(context, &object, "get_TypeHandle", &handle, error) &&
           invoke(context, &run, NULL, &handle, &ignored, error);
}
