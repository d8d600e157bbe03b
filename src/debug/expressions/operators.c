#include "debug/expressions/operators.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/number.h"
#include "debug/expressions/overload.h"
#include "debug/values/invoke.h"
#include "debug/values/scalar_text.h"
#include "debug/values/text.h"
#include "debug/values/type_text.h"

static Value truth(bool holds)
{
    return value_scalar(ELEMENT_BOOLEAN, holds);
}

static bool is_enum(const Value *value)
{
    return value->kind == VALUE_SCALAR && value->type->module;
}

static bool tests_equality(Operator operation)
{
    return operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL;
}

/* The result stays unavailable unless an operand's type defines the operator for them. */
static bool call_defined(const Context *context, Operator operation, Value *operands,
                         uint32_t count, Value *result, Error *error)
{
    CLEANUP(vector_deinit) Members methods = {0};
    for (uint32_t i = 0; i < count && *operator_infos[operation].method; i++)
        if (operands[i].kind == VALUE_OBJECT)
            members_all(context->session, operands[i].type, MEMBER_METHOD,
                        span_of(operator_infos[operation].method), &methods);
    Arguments arguments = {operands, .count = count};
    Choice choice;
    return overload_choose(context->session, &methods, &arguments, &choice) != FIT_ONE ||
           overload_call(context, &choice, NULL, &arguments, result, error);
}

static bool is_empty_nullable(const Value *value)
{
    return value->kind == VALUE_NULL && type_nullable_of(value->declared);
}

bool operate_unary(const Context *context, Operator operation, Value operand, Value *result,
                   Error *error)
{
    Session *session = context->session;
    *result = (Value){0};
    bool is_sound = true;
    if (operation == OPERATOR_DEREFERENCE && operand.element == ELEMENT_POINTER) {
        *result =
            value_read(session, clr_pointer_element(operand.handle, 0), type_inner(operand.type));
        return true;
    }
    if (is_empty_nullable(&operand)) {
        *result = (Value){VALUE_NULL, .declared = operand.declared};
    } else if (operation == OPERATOR_NOT && value_is(&operand, ELEMENT_BOOLEAN)) {
        *result = truth(!operand.bits);
    } else if (operation == OPERATOR_COMPLEMENT && is_enum(&operand)) {
        *result = value_as_enum(session, (Value){.bits = ~operand.bits}, operand.type);
    } else {
        is_sound = value_is_number(&operand)
                       ? number_unary(operation, &operand, result, error)
                       : call_defined(context, operation, &operand, 1, result, error);
    }
    const Type *primitive =
        is_sound && !result->kind ? primitive_for_operators(session, &operand) : NULL;
    if (primitive)
        return value_convert(context, &operand, primitive, error) &&
               operate_unary(context, operation, operand, result, error);
    return is_sound && (result->kind || FAIL(error, "the operator %s does not take a %s",
                                             operator_infos[operation].text,
                                             type_text(&session->arena, operand.type)));
}

/* Only a number's own ToString knows the program's culture, but the usual one does without. */
bool append_as_text(const Context *context, Buffer *units, const Value *value, Error *error)
{
    Session *session = context->session;
    Value text = *value;
    if (value_is(value, ELEMENT_CHAR)) {
        buffer_u16(units, (uint32_t)value->bits);
    } else if (value->kind == VALUE_SCALAR) {
        CLEANUP(buffer_deinit) Buffer spelling = {0};
        if (value->element == ELEMENT_BOOLEAN)
            buffer_text(&spelling, value->bits ? "True" : "False");
        else if (value->element == ELEMENT_DECIMAL)
            decimal_spell(&spelling, value->decimal);
        else if (!enum_spell(session, &spelling, value, ", "))
            scalar_spell(&spelling, value->element, value->bits);
        text = value_of_text(session, buffer_span(&spelling));
    } else if (value->kind > VALUE_STRING &&
               !invoke_named(context, value, "ToString", &text, error)) {
        return false;
    }
    if (text.kind == VALUE_STRING)
        value_append_units(units, &text, text.length);
    return true;
}

static bool concatenate(const Context *context, const Value *left, const Value *right,
                        Value *result, Error *error)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (!append_as_text(context, &units, left, error) ||
        !append_as_text(context, &units, right, error))
        return false;
    *result = value_string(context->session, buffer_span(&units));
    return true;
}

static bool is_string(const Value *value)
{
    return value->kind == VALUE_STRING ||
           (value->kind == VALUE_NULL && value->declared == type_primitive(ELEMENT_STRING));
}

static bool strings_equal(const Value *left, const Value *right)
{
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0};
    if (left->length != right->length)
        return false;
    value_append_units(&first, left, left->length);
    value_append_units(&second, right, right->length);
    return span_equal(buffer_span(&first), buffer_span(&second));
}

/* A bool? that is null decides nothing, so the other side may. */
static Value with_null(Operator operation, const Value *left, const Value *right)
{
    const Value *null = left->kind == VALUE_NULL ? left : right,
                *other = null == left ? right : left;
    if (tests_equality(operation))
        return truth(comparison_holds(operation, other->kind != VALUE_NULL));
    if (null->declared && !is_empty_nullable(null))
        return (Value){0};
    if (operator_compares(operation))
        return truth(false);
    if (value_is(other, ELEMENT_BOOLEAN) && operation == (other->bits ? OPERATOR_OR : OPERATOR_AND))
        return truth(other->bits);
    return (Value){VALUE_NULL, .declared = null->declared};
}

/* An enum works with its own kind, with a zero, and for sums and differences with any integer. */
static bool with_enum(Session *session, Operator operation, Value left, Value right, Value *result,
                      Error *error)
{
    const Value *member = is_enum(&left) ? &left : &right,
                *other = member == &left ? &right : &left;
    const Type *type = member->type;
    bool are_alike = type_equal(type, other->type);
    bool is_integer = value_is_number(other) && element_is_integer(other->element);
    bool moves = is_integer && (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT);
    bool combines = operator_compares(operation) || operation == OPERATOR_AND ||
                    operation == OPERATOR_OR || operation == OPERATOR_XOR;
    bool measures = are_alike && operation == OPERATOR_SUBTRACT;
    if (!moves && !measures && !(combines && (are_alike || (is_integer && !other->bits))))
        return true;
    Value a = value_scalar(member->element, left.bits),
          b = value_scalar(member->element, right.bits);
    if (!number_binary(operation, &a, &b, result, error))
        return false;
    if (result->kind && !operator_compares(operation))
        *result = measures ? value_scalar(a.element, result->bits)
                           : value_as_enum(session, *result, type);
    return true;
}

static Value with_bits(Operator operation, const Value *left, const Value *right)
{
    if (tests_equality(operation) ||
        (operation == OPERATOR_XOR && left->element == ELEMENT_BOOLEAN))
        return truth((left->bits == right->bits) == (operation == OPERATOR_EQUAL));
    if (left->element == ELEMENT_BOOLEAN && (operation == OPERATOR_AND || operation == OPERATOR_OR))
        return truth(operation == OPERATOR_AND ? left->bits & right->bits
                                               : left->bits | right->bits);
    return (Value){0};
}

static bool with_scalars(Session *session, Operator operation, const Value *left,
                         const Value *right, Value *result, Error *error)
{
    if (is_enum(left) || is_enum(right))
        return with_enum(session, operation, *left, *right, result, error);
    if (value_is_number(left) && value_is_number(right))
        return number_binary(operation, left, right, result, error);
    if (left->element == right->element)
        *result = with_bits(operation, left, right);
    return true;
}

static bool compare_tuples(const Context *context, Operator operation, const Value *left,
                           const Value *right, Value *result, Error *error)
{
    *result = truth(true);
    for (uint32_t i = 0; i < type_tuple_size(left->type) && result->bits; i++)
        if (!operate_binary(context, OPERATOR_EQUAL, value_tuple_element(context->session, left, i),
                            value_tuple_element(context->session, right, i), result, error))
            return false;
    *result = truth(result->bits == (operation == OPERATOR_EQUAL));
    return true;
}

static bool compare_objects(const Context *context, Operator operation, const Value *left,
                            const Value *right, Value *result, Error *error)
{
    if (type_tuple_size(left->type) && type_tuple_size(left->type) == type_tuple_size(right->type))
        return compare_tuples(context, operation, left, right, result, error);
    bool are_equal = left->kind == VALUE_STRING && right->kind == VALUE_STRING
                         ? strings_equal(left, right)
                         : value_address(left) && value_address(left) == value_address(right);
    if (!type_is_value(value_static_type(left)) && !type_is_value(value_static_type(right)))
        *result = truth(are_equal == (operation == OPERATOR_EQUAL));
    return true;
}

/* The result stays unavailable unless an operand is an object that converts to a primitive.
 * Objects of classes are still equal only if they are the same. */
static bool with_conversions(const Context *context, Operator operation, const Value operands[2],
                             Value *result, Error *error)
{
    Value converted[] = {operands[0], operands[1]};
    const Type *types[] = {primitive_for_operators(context->session, &operands[0]),
                           primitive_for_operators(context->session, &operands[1])};
    bool tests_identity = tests_equality(operation) && operands[0].kind == operands[1].kind &&
                          !type_is_value(operands[0].type);
    if (tests_identity || (!types[0] && !types[1]))
        return true;
    for (size_t i = 0; i < COUNT_OF(converted); i++)
        if (types[i] && !value_convert(context, &converted[i], types[i], error))
            return false;
    return operate_binary(context, operation, converted[0], converted[1], result, error);
}

static bool operate(const Context *context, Operator operation, Value operands[2], Value *result,
                    Error *error)
{
    const Value *left = &operands[0], *right = &operands[1];
    bool has_null = left->kind == VALUE_NULL || right->kind == VALUE_NULL;
    if (left->kind == VALUE_SCALAR && right->kind == VALUE_SCALAR)
        return with_scalars(context->session, operation, left, right, result, error);
    if (!has_null && !call_defined(context, operation, operands, 2, result, error))
        return false;
    if (result->kind)
        return true;
    if (operation == OPERATOR_ADD && (is_string(left) || is_string(right)))
        return concatenate(context, left, right, result, error);
    if (has_null) {
        *result = with_null(operation, left, right);
        return true;
    }
    if (!with_conversions(context, operation, operands, result, error))
        return false;
    return result->kind || !tests_equality(operation) ||
           compare_objects(context, operation, left, right, result, error);
}

bool operate_binary(const Context *context, Operator operation, Value left, Value right,
                    Value *result, Error *error)
{
    Arena *arena = &context->session->arena;
    Value operands[] = {left, right};
    *result = (Value){0};
    if (left.kind < VALUE_NULL || right.kind < VALUE_NULL)
        return FAIL(error, "an operand of %s has no value", operator_infos[operation].text);
    return operate(context, operation, operands, result, error) &&
           (result->kind ||
            FAIL(error, "the operator %s does not take %s and %s", operator_infos[operation].text,
                 type_text(arena, left.type), type_text(arena, right.type)));
}
