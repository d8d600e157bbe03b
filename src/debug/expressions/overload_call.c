/* Calling the overload that was chosen: its arguments are converted, gathered or defaulted. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/type_text.h"

bool array_of_values(const Context *context, const Type *element, const Value *values,
                     uint32_t count, Value *array, Error *error)
{
    if (context->only_types) {
        *array = value_sketched(type_around(&context->session->arena, ELEMENT_VECTOR, element, 1));
        return true;
    }
    if (!value_new_array(context, element, count, array, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Value item = values[i], slot = value_element(context->session, array, i);
        if (!value_convert(context, &item, element, error) ||
            !value_assign(context, &slot, &item, error))
            return false;
    }
    return true;
}

static bool default_argument(const Context *context, const MethodInstance *method, uint32_t index,
                             Value *value, Error *error)
{
    const Metadata *metadata = method_metadata(method);
    const Type *type = type_without_by_ref(method->signature.parameters.items[index]);
    Token parameter = token_make(TABLE_PARAM, parameter_row(method, index));
    static const char *const from_caller[] = {
        "CallerMemberNameAttribute", "CallerFilePathAttribute", "CallerLineNumberAttribute",
        "CallerArgumentExpressionAttribute"};
    for (size_t i = 0; i < COUNT_OF(from_caller); i++)
        if (parameter_has(method, index, from_caller[i]))
            return FAIL(error,
                        "the compiler fills in %.*s from the caller's source; give it a value",
                        SPAN_ARGS(metadata_string(metadata, PARAM_NAME, token_row(parameter))));
    *value = value_of_declared_constant(context->session, metadata, parameter, type);
    return value->kind > VALUE_NULL ? value_cast(context, value, type, error)
                                    : value_default(context, type, value, error);
}

/* Refuses writable by-ref parameters, since VB passes variables to them without a keyword. */
static bool check_assigns_nothing(const MethodInstance *method, Error *error)
{
    TypeList parameters = method->signature.parameters;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (parameters.items[i]->element == ELEMENT_BY_REF && !parameter_is_read_only(method, i))
            return FAIL(error, "%.*s could assign to its argument, and " NEVER_ASSIGNS,
                        SPAN_ARGS(method->member.name));
    return true;
}

/* An `in` parameter gets the variable itself only if that has its type. */
static bool pass(const Context *context, const MethodInstance *method, uint32_t index, Value *value,
                 Error *error)
{
    const Type *parameter = method->signature.parameters.items[index];
    const Type *taken = type_without_by_ref(parameter);
    if (taken != parameter &&
        (!parameter_is_read_only(method, index) || type_equal(taken, value_static_type(value))))
        return true;
    value->variable = NULL;
    return type_is_span(taken) || value_convert(context, value, taken, error);
}

static bool gather_rest(const Context *context, const Choice *choice, const Arguments *arguments,
                        Value *rest, Error *error)
{
    uint32_t fixed = choice_fixed_count(choice), given = MINIMUM(arguments->count, fixed);
    const Type *type = choice->method.signature.parameters.items[fixed];
    if (type->element != ELEMENT_VECTOR)
        return FAIL(error, "a params %s is not supported",
                    type_text(&context->session->arena, type));
    return array_of_values(context, type_inner(type), arguments->items + given,
                           arguments->count - given, rest, error);
}

Value *overload_bind(const Context *context, const Choice *choice, const Arguments *arguments,
                     Error *error)
{
    uint32_t fixed = choice_fixed_count(choice);
    Value *values = ARENA_NEW(&context->session->arena, Value, fixed + 1);
    if (context->only_types)
        return values;
    if (context->never_assigns && !check_assigns_nothing(&choice->method, error))
        return NULL;
    for (uint32_t i = 0; i < fixed; i++) {
        uint32_t index = choice_argument_for(choice, arguments->count, i);
        if (index < arguments->count)
            values[i] = arguments->items[index];
        if (!(index < arguments->count ? pass : default_argument)(context, &choice->method, i,
                                                                  &values[i], error))
            return NULL;
    }
    return !choice->is_expanded || gather_rest(context, choice, arguments, &values[fixed], error)
               ? values
               : NULL;
}

bool overload_call(const Context *context, const Choice *choice, const Value *self,
                   const Arguments *arguments, Value *result, Error *error)
{
    const MethodInstance *method = &choice->method;
    bool is_static = member_is_static(&method->member);
    if (context->only_types) {
        *result =
            value_sketched(self || is_static ? method->signature.result : method->member.owner);
        return true;
    }
    const Value *values = overload_bind(context, choice, arguments, error);
    return values && invoke(context, method, is_static ? NULL : self, values, result, error);
}
