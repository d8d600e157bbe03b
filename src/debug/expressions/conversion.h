/* C#'s conversions between types. */
#pragma once

#include "debug/values/context.h"

/* `T?` for a value type that is not nullable yet. Any other type stays as it is. */
const Type *type_nullable(Session *session, const Type *type);

/* Whether it is a value type that cannot be null. */
static inline bool type_is_plain_value(const Type *type)
{
    return type_is_value(type) && !type_nullable_of(type);
}

/* A placeholder that has only a type, for evaluation with `only_types`. */
static inline Value value_sketched(const Type *type)
{
    return (Value){.declared = type_without_by_ref(type)};
}

/* The value with its run-time type as its declared type. */
Value value_as_it_is(Session *session, const Value *value);

/* Whether there is a built-in implicit conversion: for any value of type `from`, or for this value.
 * A constant also converts to any type that it fits. */
bool type_converts(Session *session, const Type *from, const Type *to);
bool value_converts_by_itself(Session *session, const Value *value, const Type *to);

/* Whether the value's declared type converts implicitly, perhaps by a user-defined operator. */
bool value_converts(Session *session, const Value *value, const Type *to);

/* Which type is the better for an argument to convert to: positive for the first, negative for the
 * second, and zero for neither. */
int conversion_compare(Session *session, const Value *argument, const Type *a, const Type *b);

/* Whether the value is an instance of the type at run time, as `is` tests. */
bool value_is_instance(Session *session, const Value *value, const Type *type);

/* Implicit and explicit conversion. Both use the declared type, and fall back on the run-time type
 * if that has no conversion, so value_convert needs no downcast. */
MUST_CHECK bool value_convert(const Context *context, Value *value, const Type *to, Error *error);
MUST_CHECK bool value_cast(const Context *context, Value *value, const Type *to, Error *error);

/* `default(type)` */
MUST_CHECK bool value_of_default(const Context *context, const Type *type, Value *value,
                                 Error *error);

/* The type that the others convert to, as for `new[] {…}`; or null if none has a type. */
const Type *best_common_type(Session *session, const Value *values, uint32_t count);

/* The element type of a number, or an enum's underlying type; or ELEMENT_END. */
ElementType numeric_element(Session *session, const Type *type);

/* What `foreach` gives for a collection of this type; or null. */
const Type *type_of_items(Session *session, const Type *type);
