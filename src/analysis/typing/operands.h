/* The methods, fields and variables that operands refer to, with type arguments substituted. */
#pragma once

#include "analysis/typing/typing.h"

/* Each type is a signature, and is valid until the next typing_run. */
typedef struct Callee {
    uint8_t convention;
    Span owner; /* The declaring type. Empty for `calli`, and if it does not resolve. */
    Span result;
    const Span *parameters; /* Without an implied `this`. */
    uint32_t parameter_count;
} Callee;

/* These fail for a token of the wrong kind, or a damaged signature. */
MUST_CHECK bool operand_callee(Typing *typing, Token method, Callee *callee);
MUST_CHECK bool operand_field(Typing *typing, Token field, Span *type);

/* Reads `count` types at the cursor. The cursor fails if they are damaged. */
const Span *operand_types(Typing *typing, Cursor *signature, uint32_t count,
                          const TypeArguments *arguments);

typedef enum VariableAccess {
    ACCESS_NONE,
    ACCESS_LOAD,
    ACCESS_ADDRESS,
    ACCESS_STORE,
} VariableAccess;

typedef struct VariableUse {
    VariableAccess access;
    bool is_argument;
    uint32_t index;
} VariableUse;

VariableUse operand_variable(const Instruction *instruction);
