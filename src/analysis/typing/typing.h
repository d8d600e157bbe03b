/* The type of every slot of the evaluation stack, before every instruction of a method. */
#pragma once

#include "analysis/typing/stack_type.h"
#include "format/il/body.h"
#include "format/il/opcode.h"

/* A stack is its top slot, and null is the empty one. They share their lower parts. */
typedef struct StackSlot {
    const StackType *type;
    const struct StackSlot *below;
    uint32_t depth; /* Counting this one. */
} StackSlot;

static inline uint32_t stack_depth(const StackSlot *stack)
{
    return stack ? stack->depth : 0;
}

typedef struct TypedInstruction {
    Instruction instruction;
    const StackSlot *before; /* With all the paths that lead here joined. */
    const StackSlot *after;  /* What it leaves. */
    uint32_t pops;
    bool is_reachable; /* Otherwise it has no stacks. */
    bool has_fault;
    bool is_entry; /* A branch leads here, or a block or a handler starts or ends here. */
} TypedInstruction;

typedef enum FlowFaultKind {
    FLOW_SOUND,
    FLOW_UNDECODABLE,
    FLOW_BAD_TOKEN, /* An operand leads nowhere, or to the wrong kind of thing. */
    FLOW_BAD_VARIABLE,
    FLOW_BAD_TARGET, /* Outside the method, or within an instruction. */
    FLOW_BAD_CLAUSE, /* The same for one of its bounds. */
    FLOW_UNDERFLOW,
    FLOW_BAD_JOIN,
    FLOW_FALLS_OFF,
    FLOW_TOO_COMPLEX, /* It is then the only one, and there is no code. */
} FlowFaultKind;

#define TOO_COMPLEX "the code is too complex to be followed"

/* What keeps a path from being typed any further. */
typedef struct FlowFault {
    FlowFaultKind kind;
    uint32_t offset;
    const StackSlot *stack; /* There. */
    const StackSlot *other; /* At a join: the stack that does not match it. */
    const char *message;
} FlowFault;

/* Start with `types.metadata` and `types.references` set, and all else zero. It serves one method
 * after another, and what it holds of each lasts until the next. */
typedef struct Typing {
    StackTypes types;

    uint32_t method;
    MethodBody body;
    VECTOR(Span) arguments, locals; /* Their signatures. `this` comes first. */
    Span result;
    VECTOR(TypedInstruction) code;
    VECTOR(FlowFault) faults;
    Arena arena;
} Typing;

void typing_deinit(Typing *typing);

/* `body` starts at the header of the body of a MethodDef row. Says whether it has no faults. */
bool typing_run(Typing *typing, uint32_t method, Span body);

/* The instruction that starts at an offset; or null. */
TypedInstruction *typing_at(const Typing *typing, int64_t offset);
