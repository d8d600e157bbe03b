/* Calling the program's methods with values, and making objects in its heap. */
#pragma once

#include "debug/values/context.h"

/* Calls a method, whose arguments must have the parameters' types already. `self` is null for a
 * static method, and for a constructor, which gives the new object. An exception is a failure.
 *
 * Only a call that the user has asked for is a func-eval. Any other is interpreted, and sets
 * `result->needs_call` if it fails for want of really running. */
MUST_CHECK bool invoke(const Context *context, const MethodInstance *method, const Value *self,
                       const Value *arguments, Value *result, Error *error);

/* The same, for a call in the user's expression. If the runtime cannot start it, as on a thread
 * that waits, a method that only reads is interpreted instead. */
MUST_CHECK bool invoke_or_simulate(const Context *context, const MethodInstance *method,
                                   const Value *self, const Value *arguments, Value *result,
                                   Error *error);

/* Calls the object's method of this name that takes no arguments. */
MUST_CHECK bool invoke_named(const Context *context, const Value *self, const char *name,
                             Value *result, Error *error);

/* A zeroed object or struct. */
MUST_CHECK bool value_new_blank(const Context *context, const Type *type, Value *result,
                                Error *error);
MUST_CHECK bool value_new_array(const Context *context, const Type *element, uint32_t length,
                                Value *result, Error *error);

MUST_CHECK bool value_default(const Context *context, const Type *type, Value *result,
                              Error *error);

/* The System.Type for a type. */
MUST_CHECK bool value_of_type(const Context *context, const Type *type, Value *result,
                              Error *error);

/* Loads the type and runs its initialiser, unless that has happened. */
MUST_CHECK bool type_initialise(const Context *context, const Type *type, Error *error);

/* Gives a reference to the value, which is boxed or made if it has to be; or null for null. */
MUST_CHECK bool value_to_reference(const Context *context, const Value *value,
                                   TargetValue **reference, Error *error);
