/* C#'s conversions between types. */
#pragma once

#include "debug/values/context.h"

/* `T?` for a value type that is not nullable yet. Any other type stays as it is. */
const Type *type_nullable(Session *session, const Type *type);

/* Whether any value of one type becomes one of the other without a cast or a call. */
bool type_converts(Session *session, const Type *from, const Type *to);

/* Whether this value does so without a cast, going by its declared type. */
bool value_converts(Session *session, const Value *value, const Type *to);

/* The first goes by what the value really is, so it needs no cast down. */
MUST_CHECK bool value_convert(const Context *context, Value *value, const Type *to, Error *error);
MUST_CHECK bool value_cast(const Context *context, Value *value, const Type *to, Error *error);

/* The narrowest type with C#'s own operators that the object converts to by itself; or null. */
const Type *primitive_for_operators(Session *session, const Value *object);

/* A new tuple of these values, converted to the types of its elements. */
MUST_CHECK bool tuple_of_values(const Context *context, const Type *type, const Value *values,
                                Value *tuple, Error *error);
