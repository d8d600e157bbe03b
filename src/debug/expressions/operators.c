#include "debug/expressions/operators.h"

#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operator_choice.h"
#include "debug/expressions/overload.h"
#include "debug/expressions/tuples.h"
#include "debug/expressions/user_conversion.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "debug/values/scalar_text.h"
#include "debug/values/type_text.h"

static Value truth(bool holds)
{
    return value_scalar(ELEMENT_BOOLEAN, holds);
}

static Value equality(Operator operation, bool are_equal)
{
    return truth(are_equal == (operation == OPERATOR_EQUAL));
}

/* Strings. */

/* Signs, points and the names of infinities depend on the program's culture. */
static bool is_alike_in_all_cultures(const Value *value)
{
    return value_is_number(value) && element_is_integer(value->element) &&
           !(element_is_signed(value->element) && (int64_t)value->bits < 0);
}

bool append_as_text(const Context *context, Buffer *units, const Value *value, Error *error)
{
    Session *session = context->session;
    Value text = *value;
    MethodInstance method;
    if (value_is(value, ELEMENT_CHAR)) {
        buffer_u16(units, (uint32_t)value->bits);
    } else if (value_is(value, ELEMENT_BOOLEAN)) {
        text = value_of_text(session, value->bits ? SPAN("True") : SPAN("False"));
    } else if (is_alike_in_all_cultures(value)) {
        CLEANUP(buffer_deinit) Buffer digits = {0};
        scalar_spell(&digits, value->element, value->bits);
        text = value_of_text(session, buffer_span(&digits));
    } else if (value->element == ELEMENT_POINTER) {
        return FAIL(error, "a pointer cannot be put into a string");
    } else if (value->kind > VALUE_NULL && value->kind != VALUE_STRING &&
               !(method_find(session, type_primitive(ELEMENT_OBJECT), "ToString", "", &method,
                             error) &&
                 invoke(context, &method, value, NULL, &text, error))) {
        return false;
    }
    if (text.kind == VALUE_STRING)
        value_append_units(units, &text, text.length);
    return true;
}

static bool concatenate(const Context *context, const Value operands[2], Value *result,
                        Error *error)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (!append_as_text(context, &units, &operands[0], error) ||
        !append_as_text(context, &units, &operands[1], error))
        return false;
    *result = value_string(context->session, buffer_span(&units));
    result->is_constant = operands[0].is_constant && operands[1].is_constant;
    return true;
}

static bool strings_equal(const Value *left, const Value *right)
{
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0};
    if (left->kind != right->kind || left->length != right->length)
        return false;
    if (left->kind == VALUE_NULL)
        return true;
    value_append_units(&first, left, left->length);
    value_append_units(&second, right, right->length);
    return span_equal(buffer_span(&first), buffer_span(&second));
}

/* Identity. */

/* An object's address for reference comparison; zero if the value would first have to be allocated
 * or boxed. A box is identified by the address of its content, as in the interpreter. */
static uint64_t identity_of(const Value *value)
{
    if (value->simulated)
        return value_address(value);
    if (!target_value_is_reference(value->handle))
        return 0;
    return type_is_value(value->type) ? target_content_address(value->handle)
                                      : value_address(value);
}

/* The program's literals of one text are all one object, which the runtime has interned. */
static bool find_interned(const Context *context, Value *string, Error *error)
{
    MethodInstance method;
    Value text = *string;
    return !string->is_constant ||
           (method_find(context->session, text.type, "IsInterned", "string", &method, error) &&
            invoke(context, &method, NULL, &text, string, error));
}

static bool have_one_content(const Value *left, const Value *right)
{
    if (left->kind == VALUE_STRING)
        return strings_equal(left, right);
    return right->kind == VALUE_SCALAR && type_equal(left->type, right->type) &&
           left->bits == right->bits;
}

bool values_are_identical(const Context *context, Value left, Value right, bool *are_identical,
                          Error *error)
{
    if (left.kind == VALUE_STRING || left.kind == VALUE_SCALAR) {
        *are_identical = have_one_content(&left, &right);
        if (!*are_identical || (left.is_constant && right.is_constant))
            return true;
        /* The interpreter gives copies of strings and of boxed numbers. */
        if (context->calls != CALLS_ASKED && (!left.handle || !right.handle))
            return FAIL(error, "only running the program's code can tell whether these equal "
                               "values are one object");
        if (!find_interned(context, &left, error) || !find_interned(context, &right, error))
            return false;
    }
    *are_identical = left.kind == VALUE_NULL || right.kind == VALUE_NULL
                         ? left.kind == right.kind
                         : identity_of(&left) && identity_of(&left) == identity_of(&right);
    return true;
}

/* The language's own operators, on operands of exactly their types. */

static bool check_overflow(const Context *context, bool overflows, Error *error)
{
    return !context->is_checked || !overflows || FAIL(error, "the result overflows");
}

static Value with_booleans(Operator operation, const Value *operands)
{
    switch (operation) {
    case OPERATOR_NOT:
        return truth(!operands[0].bits);
    case OPERATOR_AND:
        return truth(operands[0].bits & operands[1].bits);
    case OPERATOR_OR:
        return truth(operands[0].bits | operands[1].bits);
    default:
        return equality(operation, operands[0].bits == operands[1].bits);
    }
}

/* An enum's member counts as its number. */
static Value number_of(const Value *scalar)
{
    return value_is_number(scalar) ? *scalar : value_scalar(scalar->element, scalar->bits);
}

static bool with_numbers(const Context *context, Operator operation, const Value *operands,
                         const Type *type, Value *result, Error *error)
{
    bool is_unary = operator_arity(operation) == 1;
    Value left = is_unary ? value_scalar(ELEMENT_I4, 0) : number_of(&operands[0]);
    Value right = number_of(&operands[!is_unary]);
    if (!(is_unary ? number_unary(operation, &right, result, error)
                   : number_binary(operation, &left, &right, result, error)))
        return false;
    Operator counted = operation == OPERATOR_NEGATE ? OPERATOR_SUBTRACT : operation;
    Context narrowing = *context;
    narrowing.is_checked &= !is_unary;
    return check_overflow(context, number_has_wrapped(counted, &left, &right, result), error) &&
           value_cast(&narrowing, result, type, error);
}

static bool apply_own(const Context *context, Operator operation, const Operation *chosen,
                      const Value *operands, Value *result, Error *error)
{
    ElementType taken = type_without_nullable(chosen->operands[0])->element;
    bool are_equal;
    if (chosen->result->element == ELEMENT_STRING)
        return concatenate(context, operands, result, error);
    if (taken == ELEMENT_OBJECT) {
        if (!values_are_identical(context, operands[0], operands[1], &are_equal, error))
            return false;
        *result = equality(operation, are_equal);
    } else if (taken == ELEMENT_STRING) {
        *result = equality(operation, strings_equal(&operands[0], &operands[1]));
    } else if (taken == ELEMENT_BOOLEAN) {
        *result = with_booleans(operation, operands);
    } else if (!with_numbers(context, operation, operands, type_without_nullable(chosen->result),
                             result, error)) {
        return false;
    }
    result->is_constant =
        operands[0].is_constant && operands[operator_arity(operation) - 1].is_constant;
    return true;
}

/* Any operator. */

/* Applies a lifted operator when an operand is null. For bool?, the other operand may still decide
 * the result. */
static Value with_null(Operator operation, const Operation *chosen, const Value *left,
                       const Value *right)
{
    const Value *other = left->kind == VALUE_NULL ? right : left;
    if (operator_tests_equality(operation))
        return equality(operation, other->kind == VALUE_NULL);
    if (operator_compares(operation))
        return truth(false);
    if (!chosen->method.member.row && value_is(other, ELEMENT_BOOLEAN) &&
        operation == (other->bits ? OPERATOR_OR : OPERATOR_AND))
        return truth(other->bits);
    return (Value){.kind = VALUE_NULL};
}

/* A test for null is interpreted if it can be, so that it also works where the thread cannot make
 * a call. */
static bool call_defined(const Context *context, Operator operation, const Operation *chosen,
                         const Value *operands, Value *result, Error *error)
{
    MethodInstance method = operator_in_context(context, &chosen->method);
    Context interpreting = context_limited(context, CALLS_TO_SHOW);
    Error ignored;
    bool tests_null = operator_tests_equality(operation) &&
                      (operands[0].kind == VALUE_NULL || operands[1].kind == VALUE_NULL) &&
                      chosen->result->element == ELEMENT_BOOLEAN;
    if (tests_null && invoke(&interpreting, &method, NULL, operands, result, &ignored)) {
        *result = truth(result->bits);
        return true;
    }
    return invoke(context, &method, NULL, operands, result, error);
}

static bool apply(const Context *context, Operator operation, const Operation *chosen,
                  Value *operands, Value *result, Error *error)
{
    uint32_t count = operator_arity(operation);
    bool has_null = false, is_known = !chosen->method.member.row;
    for (uint32_t i = 0; i < count; i++) {
        operands[i].variable = NULL;
        if (!value_convert(context, &operands[i], chosen->operands[i], error))
            return false;
        has_null |= operands[i].kind == VALUE_NULL;
        is_known &= operands[i].is_constant;
    }
    bool (*method)(const Context *, Operator, const Operation *, const Value *, Value *, Error *) =
        context->only_types && !is_known ? emit_operation
        : chosen->method.member.row      ? call_defined
                                         : apply_own;
    if (method != emit_operation && chosen->is_lifted && has_null)
        *result = with_null(operation, chosen, &operands[0], &operands[count - 1]);
    else if (!method(context, operation, chosen, operands, result, error))
        return false;
    result->declared = chosen->result;
    return true;
}

/* On a type parameter, an operator is that of a constraint such as INumber<T>. So it gives a T,
 * where the language would widen a byte to an int. `left` and `right` are the operands' declared
 * types. */
static bool narrow_to_parameter(const Context *context, Operator operation, const Type *left,
                                const Type *right, Value *result, Error *error)
{
    bool is_shift = operator_shifts(operation);
    if (!left || !left->parameter || !element_is_integer(left->element) ||
        !(is_shift || (right && right->parameter)) ||
        !element_is_integer(result->declared->element))
        return true;
    if (is_shift && !type_equal(result->declared, left))
        return FAIL(error, "how a %s shifts as a type parameter depends on the runtime; cast it",
                    type_text(&context->session->arena, left));
    if ((result->kind || result->operand) && !value_cast(context, result, left, error))
        return false;
    result->declared = left;
    return true;
}

bool operate_unary(const Context *context, Operator operation, Value operand, Value *result,
                   Error *error)
{
    Session *session = context->session;
    const Type *type = value_static_type(&operand);
    Operation chosen;
    if (operator_choose(session, operation, &operand, &chosen) == FIT_ONE)
        return apply(context, operation, &chosen, &operand, result, error) &&
               narrow_to_parameter(context, operation, type, type, result, error);
    return FAIL(error, "the operator %s does not take a %s", operator_infos[operation].text,
                type_text(&session->arena, type));
}

/* Equality for which there is no operator to choose. */

/* It stops at the first pair of elements that differ. */
static bool compare_tuples(const Context *context, const Value operands[2], Tests *equal,
                           Error *error)
{
    uint32_t size = type_tuple_size(value_static_type(&operands[0]));
    for (uint32_t i = 0; i < size && tests_go_on(context, equal); i++) {
        Value truth;
        if (!operate_binary(context, OPERATOR_EQUAL, tuple_element(context, &operands[0], i),
                            tuple_element(context, &operands[1], i), &truth, error) ||
            !value_convert(context, &truth, type_primitive(ELEMENT_BOOLEAN), error))
            return false;
        tests_pass(context, equal, truth);
    }
    return true;
}

static bool are_tuples(const Value operands[2])
{
    uint32_t size = type_tuple_size(type_without_nullable(value_static_type(&operands[0])));
    return size && size == type_tuple_size(type_without_nullable(value_static_type(&operands[1])));
}

/* Tuples, and a null beside any struct. */
static bool has_plain_equality(const Value operands[2])
{
    return are_tuples(operands) || !value_static_type(&operands[0]) ||
           !value_static_type(&operands[1]);
}

Value value_is_present(const Context *context, const Value *value)
{
    return context->only_types ? emit_is_present(context, value) : truth(value->kind != VALUE_NULL);
}

Value value_unwrapped(const Context *context, const Value *value)
{
    Value inner = context->emitter ? emit_unwrap(context, value) : *value;
    inner.declared = type_without_nullable(inner.declared);
    return inner;
}

/* The two are equal if both are null; or if neither is, and their elements are equal. */
static bool compare_plainly(const Context *context, Operator operation, const Value operands[2],
                            Value *result, Error *error)
{
    Value present = value_is_present(context, &operands[0]), are_alike;
    Tests equal = tests_begin(context);
    Fork fork;
    if (!operate_binary(context, OPERATOR_EQUAL, present, value_is_present(context, &operands[1]),
                        &are_alike, error))
        return false;
    if (tests_pass(context, &equal, are_alike) && fork_if(context, &present, true, &fork)) {
        Value tuples[] = {value_unwrapped(context, operands),
                          value_unwrapped(context, &operands[1])};
        if (are_tuples(operands) && !compare_tuples(context, tuples, &equal, error))
            return false;
        fork_end(context, &fork);
    }
    *result = tests_end(context, &equal);
    return operation == OPERATOR_EQUAL ||
           operate_unary(context, OPERATOR_NOT, *result, result, error);
}

static const Type *delegate_type_of(Session *session, const Value operands[2])
{
    const Type *type = value_static_type(&operands[!value_static_type(operands)]);
    return type_is(type_base(session, type), "System", "MulticastDelegate") ? type : NULL;
}

static bool combine_delegates(const Context *context, Operator operation, Value operands[2],
                              Value *result, Error *error)
{
    const Type *type = delegate_type_of(context->session, operands);
    MethodInstance method;
    return method_find(context->session, type, operation == OPERATOR_ADD ? "Combine" : "Remove",
                       "Delegate,Delegate", &method, error) &&
           value_convert(context, &operands[0], type, error) &&
           value_convert(context, &operands[1], type, error) &&
           call_method(context, &method, NULL, operands, result, error) &&
           value_cast(context, result, type, error);
}

bool operate_binary(const Context *context, Operator operation, Value left, Value right,
                    Value *result, Error *error)
{
    Arena *arena = &context->session->arena;
    Value operands[] = {left, right};
    Operation chosen;
    if ((operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT) &&
        !type_keyword(value_static_type(&left)) && !type_keyword(value_static_type(&right)) &&
        delegate_type_of(context->session, operands))
        return combine_delegates(context, operation, operands, result, error);
    if (!context->only_types && (left.kind < VALUE_NULL || right.kind < VALUE_NULL))
        return FAIL(error, "an operand of %s has no value", operator_infos[operation].text);
    Fit fit = operator_choose(context->session, operation, operands, &chosen);
    if (fit == FIT_ONE)
        return apply(context, operation, &chosen, operands, result, error) &&
               narrow_to_parameter(context, operation, value_static_type(&left),
                                   value_static_type(&right), result, error);
    const Value declared[] = {left, right};
    if (operator_tests_equality(operation) && (fit == FIT_NONE || !left.type || !right.type) &&
        has_plain_equality(declared))
        return compare_plainly(context, operation, declared, result, error);
    return FAIL(error, "the operator %s %s %s and %s", operator_infos[operation].text,
                fit ? "is ambiguous for" : "does not take",
                type_text(arena, value_static_type(&operands[0])),
                type_text(arena, value_static_type(&operands[1])));
}
