/* Choosing the operator for some operands, by their declared types, as C# does: among those that
 * the types define, or else among the language's own. */
#pragma once

#include "debug/expressions/overload.h"
#include "debug/expressions/syntax/tree.h"

typedef struct Operation {
    const Type *operands[2]; /* What each operand is converted to first. */
    const Type *result;
    MethodInstance method; /* Zeroed for one of the language's own. */
    bool is_lifted;        /* It takes nullables, and is applied only to those that have values. */
} Operation;

static inline uint32_t operator_arity(Operator operation)
{
    return operator_infos[operation].precedence ? 2 : 1;
}

/* If no operator accepts the declared types, the operands are retyped to their run-time types. */
Fit operator_choose(Session *session, Operator operation, Value *operands, Operation *chosen);
