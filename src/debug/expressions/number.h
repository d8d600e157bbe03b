/* C#'s numbers: which convert to which, and their arithmetic. It is unchecked, as C#'s is. */
#pragma once

#include "debug/expressions/syntax/tree.h"

/* A char is a number too, and a bool is not. */
bool element_is_number(ElementType element);
bool element_is_integer(ElementType element);

/* False for a value of an enum type. */
static inline bool value_is_number(const Value *value)
{
    return value->kind == VALUE_SCALAR && element_is_number(value->type->element);
}

/* Whether there is an implicit numeric conversion: for every number of type `from`, or for this
 * number. A constant also converts to any type that it fits. */
bool element_widens(ElementType from, ElementType to);
bool number_widens(const Value *number, ElementType to);

/* As a cast does. Only a decimal can be out of range. */
MUST_CHECK bool number_convert(const Value *number, ElementType to, Value *result, Error *error);

/* The types that C# has operators for, each before those that it widens to. */
extern const ElementType arithmetic_types[9];

/* The operator must be defined for the operands' type. Both operands have the same type, except in
 * a shift. */
MUST_CHECK bool number_unary(Operator operation, const Value *number, Value *result, Error *error);
MUST_CHECK bool number_binary(Operator operation, const Value *left, const Value *right,
                              Value *result, Error *error);

/* For `checked`: whether a cast keeps the whole part of a number, and whether the result of an
 * operator has wrapped around. Both pass whatever is not about integers. */
bool number_fits(const Value *number, ElementType to);
bool number_has_wrapped(Operator operation, const Value *left, const Value *right,
                        const Value *result);
