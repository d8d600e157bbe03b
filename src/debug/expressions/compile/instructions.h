/* The IL of C#'s basic steps, as emitter.h describes. The evaluator has chosen the member or the
 * operator, and has converted the operands. */
#pragma once

#include "debug/expressions/compile/emitter.h"
#include "debug/expressions/operator_choice.h"

/* members.c. `self` is null for a static method, and for a constructor. */
Value emit_call(const Context *context, const MethodInstance *method, const Value *self,
                const Value *arguments);
Value emit_field(const Context *context, const Value *object, const Member *field);
Value emit_element(const Context *context, const Value *array, const Value *indexes);
Value emit_new_array(const Context *context, const Type *array, const Value *sizes);
MUST_CHECK bool emit_store(const Context *context, const Value *target, const Value *value,
                           Error *error);

/* Of a reference, a pointer or a nullable. */
Value emit_is_present(const Context *context, const Value *value);

/* What a nullable holds, which must be present. Anything else stays as it is. */
Value emit_unwrap(const Context *context, const Value *value);

/* conversions.c. A built-in conversion that is known to exist. */
MUST_CHECK bool emit_conversion(const Context *context, Value *value, const Type *to, Error *error);

/* operations.c */
MUST_CHECK bool emit_operation(const Context *context, Operator operation, const Operation *chosen,
                               const Value *operands, Value *result, Error *error);
