/* C#'s conversions between types. */
#pragma once

#include "debug/value/context.h"

/* Whether any value of one type becomes one of the other without a cast or a call. */
bool type_converts(Session *session, const Type *from, const Type *to);

/* Whether this value does so without a cast, going by its declared type. */
bool value_converts(Session *session, const Value *value, const Type *to);

/* The first goes by what the value really is, so it needs no cast down. */
MUST_CHECK bool value_convert(const Context *context, Value *value, const Type *to, Error *error);
MUST_CHECK bool value_cast(const Context *context, Value *value, const Type *to, Error *error);
