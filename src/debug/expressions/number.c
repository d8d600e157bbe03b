#include "debug/expressions/number.h"

#include <math.h>

#include "syntax/literal.h"

enum {
    FLOAT_DIGITS = 7,
    DOUBLE_DIGITS = 15,
};

static bool is_real(ElementType element)
{
    return element == ELEMENT_R4 || element == ELEMENT_R8;
}

bool element_is_integer(ElementType element)
{
    return (element >= ELEMENT_CHAR && element <= ELEMENT_U8) || element == ELEMENT_I ||
           element == ELEMENT_U;
}

bool element_is_number(ElementType element)
{
    return element_is_integer(element) || is_real(element) || element == ELEMENT_DECIMAL;
}

/* An integer type's size, with `native_size` for a native integer. C# assumes the smallest native
 * size for a conversion's target, and the largest for its source. */
static unsigned size_of(ElementType integer, unsigned native_size)
{
    return element_size(integer) ? element_size(integer) : native_size;
}

bool element_widens(ElementType from, ElementType to)
{
    if (from == to || !element_is_number(to) || to == ELEMENT_CHAR)
        return from == to;
    if (!element_is_integer(from))
        return from == ELEMENT_R4 && to == ELEMENT_R8;
    if (!element_is_integer(to))
        return true;
    unsigned given = size_of(from, sizeof(int64_t)), room = size_of(to, sizeof(int32_t));
    return element_is_signed(from) == element_is_signed(to) ? given <= room
                                                            : element_is_signed(to) && given < room;
}

bool number_widens(const Value *number, ElementType to)
{
    ElementType from = number->element;
    if (element_widens(from, to))
        return true;
    bool may_shrink = from == ELEMENT_I4 || (from == ELEMENT_I8 && to == ELEMENT_U8);
    return number->is_constant && may_shrink && element_is_integer(to) && to != ELEMENT_CHAR &&
           value_scalar(to, number->bits).bits == number->bits &&
           (element_is_signed(to) || (int64_t)number->bits >= 0);
}

/* Conversions. */

static __int128 integer_of(const Value *integer)
{
    return element_is_signed(integer->element) ? (__int128)(int64_t)integer->bits : integer->bits;
}

static double real_of(const Value *number)
{
    if (number->element == ELEMENT_DECIMAL)
        return decimal_to_real(number->decimal);
    return is_real(number->element) ? float_from_bits(number->bits, element_size(number->element))
                                    : (double)integer_of(number);
}

/* Converts as .NET 9 and later do: an out-of-range value is clamped to the range of int, or of the
 * target type if that is larger. */
static Value saturate(double real, ElementType to)
{
    unsigned size = MAXIMUM(size_of(to, sizeof(int64_t)), sizeof(int32_t));
    bool is_signed = element_is_signed(to) || size > size_of(to, size);
    __int128 limit = (__int128)1 << (8 * size - is_signed), least = is_signed ? -limit : 0;
    __int128 whole = isnan(real)             ? 0
                     : real >= (double)limit ? limit - 1
                     : real <= (double)least ? least
                                             : (__int128)real;
    return value_scalar(to, (uint64_t)whole);
}

static bool to_decimal(const Value *number, Decimal *result)
{
    if (is_real(number->element))
        return decimal_from_real(
            real_of(number), number->element == ELEMENT_R4 ? FLOAT_DIGITS : DOUBLE_DIGITS, result);
    __int128 whole = integer_of(number);
    *result = (Decimal){(DecimalDigits)(whole < 0 ? -whole : whole), 0, whole < 0};
    return true;
}

bool number_convert(const Value *number, ElementType to, Value *result, Error *error)
{
    Value converted = *number;
    bool fits = true;
    if (number->element == to) {
        converted =
            to == ELEMENT_DECIMAL ? value_decimal(number->decimal) : value_scalar(to, number->bits);
    } else if (to == ELEMENT_DECIMAL) {
        converted = value_decimal((Decimal){0});
        fits = to_decimal(number, &converted.decimal);
    } else if (to == ELEMENT_R4 && element_is_integer(number->element)) {
        /* By way of a double, a long would be rounded twice. */
        converted = value_real(to, (float)integer_of(number));
    } else if (is_real(to)) {
        converted = value_real(to, real_of(number));
    } else if (number->element == ELEMENT_DECIMAL) {
        __int128 whole = (__int128)decimal_truncate(number->decimal);
        whole = number->decimal.is_negative ? -whole : whole;
        converted = value_scalar(to, (uint64_t)whole);
        fits = integer_of(&converted) == whole;
    } else {
        converted = is_real(number->element) ? saturate(real_of(number), to)
                                             : value_scalar(to, number->bits);
    }
    converted.is_constant = number->is_constant;
    *result = converted;
    return fits || FAIL(error, "the number does not fit in a %s", type_keyword(converted.type));
}

/* Arithmetic. */

const ElementType arithmetic_types[9] = {ELEMENT_I4, ELEMENT_U4, ELEMENT_I,
                                         ELEMENT_U,  ELEMENT_I8, ELEMENT_U8,
                                         ELEMENT_R4, ELEMENT_R8, ELEMENT_DECIMAL};

/* The first type that C# has operators for and that the number widens to. */
static ElementType promotion(const Value *number)
{
    for (size_t i = 0; i < COUNT_OF(arithmetic_types); i++)
        if (element_widens(number->element, arithmetic_types[i]))
            return arithmetic_types[i];
    return number->element;
}

bool number_unary(Operator operation, const Value *number, Value *result, Error *error)
{
    ElementType type = promotion(number);
    if (!number_convert(number, type, result, error))
        return false;
    if (operation == OPERATOR_COMPLEMENT)
        result->bits = value_scalar(type, ~result->bits).bits;
    else if (operation == OPERATOR_NEGATE && type == ELEMENT_DECIMAL)
        result->decimal.is_negative ^= true;
    else if (operation == OPERATOR_NEGATE)
        result->bits =
            (is_real(type) ? value_real(type, -real_of(result)) : value_scalar(type, -result->bits))
                .bits;
    return true;
}

/* `order` is as strcmp's. */
static bool comparison_holds(Operator comparison, int order)
{
    switch (comparison) {
    case OPERATOR_EQUAL:
        return order == 0;
    case OPERATOR_NOT_EQUAL:
        return order != 0;
    case OPERATOR_LESS:
        return order < 0;
    case OPERATOR_AT_MOST:
        return order <= 0;
    case OPERATOR_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

static bool compare(Operator comparison, const Value *left, const Value *right)
{
    if (left->element == ELEMENT_DECIMAL)
        return comparison_holds(comparison, decimal_compare(left->decimal, right->decimal));
    if (!is_real(left->element))
        return comparison_holds(comparison, COMPARE(integer_of(left), integer_of(right)));
    return isunordered(real_of(left), real_of(right))
               ? comparison == OPERATOR_NOT_EQUAL
               : comparison_holds(comparison, COMPARE(real_of(left), real_of(right)));
}

static Value shift(Operator operation, const Value *number, uint64_t count)
{
    unsigned width = 8 * size_of(number->element, sizeof(int64_t));
    count %= width;
    if (operation == OPERATOR_SHIFT_LEFT)
        return value_scalar(number->element, number->bits << count);
    return value_scalar(number->element,
                        operation == OPERATOR_SHIFT_RIGHT
                            ? (uint64_t)(integer_of(number) >> count)
                            : (number->bits & UINT64_MAX >> (64 - width)) >> count);
}

static bool integer_arithmetic(Operator operation, const Value *left, const Value *right,
                               Value *result, Error *error)
{
    uint64_t a = left->bits, b = right->bits;
    if (operation != OPERATOR_DIVIDE && operation != OPERATOR_REMAINDER) {
        const uint64_t results[OPERATOR_COUNT] = {
            [OPERATOR_ADD] = a + b, [OPERATOR_SUBTRACT] = a - b, [OPERATOR_MULTIPLY] = a * b,
            [OPERATOR_AND] = a & b, [OPERATOR_OR] = a | b,       [OPERATOR_XOR] = a ^ b};
        *result = value_scalar(left->element, results[operation]);
        return true;
    }
    __int128 divisor = integer_of(right);
    if (!divisor)
        return FAIL(error, "division by zero");
    __int128 quotient = integer_of(left) / divisor;
    *result = value_scalar(left->element, (uint64_t)quotient);
    if (integer_of(result) != quotient)
        return FAIL(error, "the division overflows");
    if (operation == OPERATOR_REMAINDER)
        *result = value_scalar(left->element, (uint64_t)(integer_of(left) % divisor));
    return true;
}

/* Floats are computed as doubles, whose extra precision makes the result round the same way. */
static Value real_arithmetic(Operator operation, const Value *left, const Value *right)
{
    double a = real_of(left), b = real_of(right);
    const double results[OPERATOR_COUNT] = {[OPERATOR_ADD] = a + b,
                                            [OPERATOR_SUBTRACT] = a - b,
                                            [OPERATOR_MULTIPLY] = a * b,
                                            [OPERATOR_DIVIDE] = a / b,
                                            [OPERATOR_REMAINDER] = fmod(a, b)};
    return value_real(left->element, results[operation]);
}

static bool decimal_arithmetic(Operator operation, Decimal a, Decimal b, Value *result,
                               Error *error)
{
    static bool (*const functions[OPERATOR_COUNT])(Decimal, Decimal, Decimal *) = {
        [OPERATOR_ADD] = decimal_add,
        [OPERATOR_SUBTRACT] = decimal_add,
        [OPERATOR_MULTIPLY] = decimal_multiply,
        [OPERATOR_DIVIDE] = decimal_divide,
        [OPERATOR_REMAINDER] = decimal_remainder};
    b.is_negative ^= operation == OPERATOR_SUBTRACT;
    *result = value_decimal(a);
    return functions[operation](a, b, &result->decimal) ||
           FAIL(error, b.digits ? "the result does not fit in a decimal" : "division by zero");
}

bool number_binary(Operator operation, const Value *left, const Value *right, Value *result,
                   Error *error)
{
    Value a = *left, b = *right;
    bool shifts = operator_shifts(operation);
    ElementType type = promotion(&a);
    if (!number_convert(&a, type, &a, error) || (!shifts && !number_convert(&b, type, &b, error)))
        return false;
    bool is_sound = true;
    if (operator_compares(operation))
        *result = value_scalar(ELEMENT_BOOLEAN, compare(operation, &a, &b));
    else if (shifts)
        *result = shift(operation, &a, b.bits);
    else if (type == ELEMENT_DECIMAL)
        is_sound = decimal_arithmetic(operation, a.decimal, b.decimal, result, error);
    else if (is_real(type))
        *result = real_arithmetic(operation, &a, &b);
    else
        is_sound = integer_arithmetic(operation, &a, &b, result, error);
    return is_sound;
}

/* Overflow. */

static bool is_integer(const Value *value)
{
    return value->kind == VALUE_SCALAR && element_is_integer(value->element);
}

bool number_fits(const Value *number, ElementType to)
{
    if (!element_is_integer(to) || !(is_integer(number) || is_real(number->element)))
        return true;
    if (is_real(number->element) && !(fabs(real_of(number)) < 0x1p64))
        return false;
    __int128 whole = is_integer(number) ? integer_of(number) : (__int128)real_of(number);
    Value converted = value_scalar(to, (uint64_t)whole);
    return integer_of(&converted) == whole;
}

bool number_has_wrapped(Operator operation, const Value *left, const Value *right,
                        const Value *result)
{
    if (!is_integer(left) || !is_integer(right) || !is_integer(result))
        return false;
    __int128 a = integer_of(left), b = integer_of(right), exact = integer_of(result);
    if (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT)
        exact = operation == OPERATOR_ADD ? a + b : a - b;
    return (operation == OPERATOR_MULTIPLY && __builtin_mul_overflow(a, b, &exact)) ||
           exact != integer_of(result);
}
