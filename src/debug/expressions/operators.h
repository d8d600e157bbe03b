/* Applying C#'s operators to values: its own, and those that types define. */
#pragma once

#include "debug/expressions/syntax/tree.h"
#include "debug/values/context.h"

MUST_CHECK bool operate_unary(const Context *context, Operator operation, Value operand,
                              Value *result, Error *error);

/* Not for the short-circuiting operators. */
MUST_CHECK bool operate_binary(const Context *context, Operator operation, Value left, Value right,
                               Value *result, Error *error);

/* Whether two values are one object, or both null. */
MUST_CHECK bool values_are_identical(const Context *context, Value left, Value right,
                                     bool *are_identical, Error *error);

/* Appends the UTF-16 that the value adds to a string. */
MUST_CHECK bool append_as_text(const Context *context, Buffer *units, const Value *value,
                               Error *error);

/* Whether the value is not null; and if so, what it is without its Nullable. */
Value value_is_present(const Context *context, const Value *value);
Value value_unwrapped(const Context *context, const Value *value);
