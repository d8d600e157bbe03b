/* Choosing among the conversion operators that types define, as the C# specification does in
 * "User-defined implicit conversions" and "User-defined explicit conversions". */
#pragma once

#include "debug/expressions/overload.h"

typedef struct UserConversion {
    MethodInstance method;
    const Type *from, *to; /* The operator's own types, or their nullable forms. */
    bool is_lifted;        /* A null is not given to the operator, and stays null. */
} UserConversion;

/* Goes by the value's declared type. Only a cast may use an explicit operator. */
Fit user_conversion_find(Session *session, const Value *value, const Type *to, bool is_cast,
                         UserConversion *conversion);

/* In a checked context, the checked form of an operator stands in for it, if its type has one. */
MethodInstance operator_in_context(const Context *context, const MethodInstance *method);
