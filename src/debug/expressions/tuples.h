/* Tuples, with values or in compiled code. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/value.h"

/* It has the type that the tuple's declared type gives it. */
Value tuple_element(const Context *context, const Value *tuple, uint32_t index);

/* A new tuple of these values, converted to the types of its elements. */
MUST_CHECK bool tuple_of_values(const Context *context, const Type *type, const Value *values,
                                Value *tuple, Error *error);
MUST_CHECK bool tuple_convert(const Context *context, Value *tuple, const Type *to, Error *error);
