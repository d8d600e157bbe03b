/* Getting and setting fields and properties. */
#pragma once

#include "debug/values/invoke.h"

/* How a property or an indexer is set. */
typedef struct Setter {
    MethodInstance method;
    Value self;
    Value *arguments; /* The last argument is left for the new value. */
} Setter;

/* The object is ignored for a static member. A property that only returns a field is read without
 * a call, which also works where the thread cannot make one. A method is called on the object,
 * and a constructor is given the object. */
MUST_CHECK bool member_get(const Context *context, const Value *object, const Member *member,
                           Value *result, Error *error);
MUST_CHECK bool value_get_member(const Context *context, const Value *object, Span name,
                                 Value *result, Error *error);

/* Reads an instance field. On failure the value is unavailable. */
Value field_get(const Context *context, const Value *object, const Member *field);

/* A target for value_assign, made without calling the getter. Its `setter` is null for a read-only
 * property. */
Value property_target(Session *session, const Value *object, const Member *property,
                      const Value *indexes);

/* The source has the target's type already. */
MUST_CHECK bool value_assign(const Context *context, const Value *target, const Value *source,
                             Error *error);
