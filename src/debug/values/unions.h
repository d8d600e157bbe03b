/* F#'s discriminated unions. The text that the compiler gives them is made by reflection and
 * emitted code, which cannot be interpreted, so the case is read from the compiler's attributes. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/member.h"
#include "debug/values/value.h"

/* Gives the name of the object's case, and appends the properties that hold its fields. The name is
 * empty if the object is no union, or has a DebuggerDisplay that the user wrote. */
Span union_case(const Context *context, const Value *object, Members *fields);
