/* Calling the overload that was chosen: its arguments are converted, gathered or defaulted. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/parameters.h"
#include "debug/expressions/pending_private.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/type_text.h"
#include "format/metadata/serialised.h"
#include "format/pdb/names.h"

/* What the compiler would pass for the frame's place; unavailable for any other parameter. */
static Value caller_information(const Context *context, const MethodInstance *method,
                                uint32_t index)
{
    Session *session = context->session;
    if (!context->frame)
        return (Value){0};
    Place place = context->frame->place;
    SourceLine line = place_line(place);
    uint32_t kickoff = place_kickoff_method(place);
    Span name = name_of_method_in_source(
                    place_own_name((Place){place.module, kickoff ? kickoff : place.method, 0}))
                    .host;
    if (!span_take(&name, SPAN("get_")))
        span_take(&name, SPAN("set_"));
    if (parameter_has(method, index, "CallerLineNumberAttribute"))
        return value_scalar(ELEMENT_I4, line.line);
    if (parameter_has(method, index, "CallerFilePathAttribute"))
        return value_of_text(session, debug_module_document_path(place.module, line.document));
    return parameter_has(method, index, "CallerMemberNameAttribute") ? value_of_text(session, name)
                                                                     : (Value){0};
}

/* The text of the argument for the parameter that a CallerArgumentExpression names. */
static Value argument_text(Session *session, const Choice *choice, const Arguments *arguments,
                           uint32_t index)
{
    const MethodInstance *method = &choice->method;
    const Metadata *metadata = method_metadata(method);
    uint32_t row = metadata_find_attribute(
        metadata, token_make(TABLE_PARAM, parameter_row(method, index)),
        "System.Runtime.CompilerServices", "CallerArgumentExpressionAttribute");
    Cursor value = serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    Span name = row ? cursor_counted(&value) : (Span){0};
    for (uint32_t i = 0; name.size && arguments->texts && i < arguments->count; i++)
        if (span_equal(
                metadata_string(metadata, PARAM_NAME, parameter_row(method, choice->positions[i])),
                name))
            return value_of_text(session, arguments->texts[i]);
    return (Value){0};
}

static bool default_argument(const Context *context, const Choice *choice,
                             const Arguments *arguments, uint32_t index, Value *value, Error *error)
{
    const MethodInstance *method = &choice->method;
    const Type *type = type_without_by_ref(method->signature.parameters.items[index]);
    *value = caller_information(context, method, index);
    if (!value->kind)
        *value = argument_text(context->session, choice, arguments, index);
    if (!value->kind)
        *value =
            value_of_declared_constant(context->session, method_metadata(method),
                                       token_make(TABLE_PARAM, parameter_row(method, index)), type);
    return value->kind > VALUE_NULL ? value_cast(context, value, type, error)
                                    : value_of_default(context, type, value, error);
}

/* Refuses writable by-ref parameters, since VB passes variables to them without a keyword. The
 * expression's own variables are no part of the program. */
static bool check_assigns_nothing(const Choice *choice, const Arguments *arguments, Error *error)
{
    const MethodInstance *method = &choice->method;
    for (uint32_t i = 0; i < arguments->count; i++) {
        uint32_t position = choice->positions[i];
        bool is_declared = arguments->passings && arguments->passings[i] == PASSING_REF;
        if (position < choice_fixed_count(choice) && !is_declared &&
            method->signature.parameters.items[position]->element == ELEMENT_BY_REF &&
            !parameter_is_read_only(method, position))
            return FAIL(error, "%.*s could assign to its argument, and " NEVER_ASSIGNS,
                        SPAN_ARGS(method->member.name));
    }
    return true;
}

/* A variable of the expression's own has to be in the program's memory to be passed by reference.
 */
static bool move_to_heap(const Context *context, Value *value, const Type *type, Error *error)
{
    BoundName *binding = value->binding;
    Value array;
    if (!binding || context->only_types)
        return true;
    if (!array_of_values(context, type, value, 1, &array, error))
        return false;
    binding->value = *value = value_element(context->session, &array, 0);
    return true;
}

/* An `in` parameter gets the variable itself only if that has its type. */
static bool pass(const Context *context, const MethodInstance *method, uint32_t index, Value *value,
                 Error *error)
{
    const Type *parameter = method->signature.parameters.items[index];
    const Type *taken = type_without_by_ref(parameter);
    if (taken != parameter && !value->pending &&
        (!parameter_is_read_only(method, index) || type_equal(taken, value_static_type(value))))
        return move_to_heap(context, value, taken, error);
    value->variable = NULL;
    return value_convert(context, value, taken, error);
}

static bool gather_rest(const Context *context, const Choice *choice, const Arguments *arguments,
                        Value *rest, Error *error)
{
    uint32_t fixed = choice_fixed_count(choice), given = MINIMUM(arguments->count, fixed);
    const Type *type = choice->method.signature.parameters.items[fixed];
    if (type->element == ELEMENT_VECTOR || !arguments->evaluator)
        return array_of_values(context, type_inner(type), arguments->items + given,
                               arguments->count - given, rest, error) &&
               value_convert(context, rest, type, error);
    *rest = collection_of_arguments(arguments->evaluator, arguments->items + given,
                                    arguments->count - given);
    return value_convert(context, rest, type, error);
}

Value *overload_bind(const Context *context, const Choice *choice, const Arguments *arguments,
                     Error *error)
{
    uint32_t fixed = choice_fixed_count(choice);
    Value *values = ARENA_NEW(&context->session->arena, Value, fixed + 1);
    if (context->never_assigns && !check_assigns_nothing(choice, arguments, error))
        return NULL;
    for (uint32_t i = 0; i < fixed; i++) {
        uint32_t index = choice_argument_for(choice, arguments->count, i);
        if (index < arguments->count)
            values[i] = arguments->items[index];
        if (index < arguments->count
                ? !pass(context, &choice->method, i, &values[i], error)
                : !default_argument(context, choice, arguments, i, &values[i], error))
            return NULL;
    }
    return !choice->is_expanded || gather_rest(context, choice, arguments, &values[fixed], error)
               ? values
               : NULL;
}

bool call_method(const Context *context, const MethodInstance *method, const Value *self,
                 const Value *arguments, Value *result, Error *error)
{
    if (!context->only_types)
        return invoke_or_simulate(context, method, self, arguments, result, error);
    *result = emit_call(context, method, self, arguments);
    return true;
}

bool overload_call(const Context *context, const Choice *choice, const Value *self,
                   const Arguments *arguments, Value *result, Error *error)
{
    const MethodInstance *method = &choice->method;
    bool is_static = member_is_static(&method->member);
    if (context->emitter && !is_static && self && !self->operand && !self->kind)
        return FAIL(error, "%.*s needs a 'this', and there is none here",
                    SPAN_ARGS(method->member.name));
    const Value *values = overload_bind(context, choice, arguments, error);
    return values && call_method(context, method, is_static ? NULL : self, values, result, error);
}
