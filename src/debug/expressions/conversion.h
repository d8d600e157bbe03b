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

/* All that is known of a value where only types are worked out. */
static inline Value value_sketched(const Type *type)
{
    return (Value){.declared = type_without_by_ref(type)};
}

/* The value as if it had been declared with the type that it really has. */
Value value_as_it_is(Session *session, const Value *value);

/* Whether any value of one type becomes one of the other without a cast or a call; and whether this
 * value does, which a constant also does where it fits. */
bool type_converts(Session *session, const Type *from, const Type *to);
bool value_converts_by_itself(Session *session, const Value *value, const Type *to);

/* Whether it needs no cast, going by its declared type. It may need a type's own operator. */
bool value_converts(Session *session, const Value *value, const Type *to);

/* Which type is the better for an argument to convert to: positive for the first, negative for the
 * second, and zero for neither. */
int conversion_compare(Session *session, const Value *argument, const Type *a, const Type *b);

/* Whether the runtime takes the value for one of the type, as `is` asks. */
bool value_is_instance(Session *session, const Value *value, const Type *type);

/* These go by the declared type. Only where that has no conversion do they go by what the value
 * really is, so the first needs no cast down. */
MUST_CHECK bool value_convert(const Context *context, Value *value, const Type *to, Error *error);
MUST_CHECK bool value_cast(const Context *context, Value *value, const Type *to, Error *error);

/* A new tuple of these values, converted to the types of its elements. */
MUST_CHECK bool tuple_of_values(const Context *context, const Type *type, const Value *values,
                                Value *tuple, Error *error);
