/* What the compiler knows of a type parameter. In a generic frame, a variable of type T has T's
 * argument as its declared type, but members, overloads and operators go by T's constraints. */
#pragma once

#include "debug/values/catalog.h"

/* Whether the constraints of the type parameter `type` make it a subtype of `other`. */
bool type_parameter_is_a(Session *session, const Type *type, const Type *other);

/* The class that a parameter is constrained to, or object. Any other type stays as it is. */
const Type *type_for_members(Session *session, const Type *type);

/* The same type, no longer standing for a parameter. */
const Type *type_as_argument(Session *session, const Type *type);

/* Whether a generic method's constraints allow these arguments. */
bool constraints_allow(Session *session, DebugModule *module, Token method,
                       const Generics *arguments);
