/* The type of every slot of the evaluation stack, before every instruction of a method. */
#pragma once

#include "analysis/typing/stack_type.h"
#include "format/il/body.h"
#include "format/il/opcode.h"

/* A stack is a linked list from its top slot, and null if empty. Stacks share their lower slots. */
typedef struct StackSlot {
    const StackType *type;
    const struct StackSlot *below;
    uint32_t depth; /* Including this slot. */
} StackSlot;

static inline uint32_t stack_depth(const StackSlot *stack)
{
    return stack ? stack->depth : 0;
}

typedef struct TypedInstruction {
    Instruction instruction;
    const StackSlot *before; /* With all the paths that lead here joined. */
    const StackSlot *after;  /* The stack after the instruction. */
    uint32_t pops;
    bool is_reachable; /* If false, `before` and `after` are not set. */
    bool has_fault;
    bool is_entry; /* A branch leads here, or a block or a handler starts or ends here. */
} TypedInstruction;

typedef enum FlowFaultKind {
    FLOW_SOUND,
    FLOW_UNDECODABLE,
    FLOW_BAD_TOKEN, /* A token is out of range, or of the wrong kind. */
    FLOW_BAD_VARIABLE,
    FLOW_BAD_TARGET, /* Outside the method, or within an instruction. */
    FLOW_BAD_CLAUSE, /* A clause's boundary is outside the method, or within an instruction. */
    FLOW_UNDERFLOW,
    FLOW_BAD_JOIN,
    FLOW_FALLS_OFF,
    FLOW_TOO_COMPLEX, /* The budget ran out. This is then the only fault, and `code` is empty. */
} FlowFaultKind;

#define TOO_COMPLEX "the code is too complex to be followed"

/* A fault that stops type inference along a path. */
typedef struct FlowFault {
    FlowFaultKind kind;
    uint32_t offset;
    const StackSlot *stack; /* The stack at `offset`. */
    const StackSlot *other; /* At a join: the stack that does not match it. */
    const char *message;
} FlowFault;

/* The inferred stack types of one method. Start with `types.metadata` and `types.references` set,
 * and all else zero. A Typing is reused for many methods; each typing_run replaces its results. */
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

/* Infers the stack types of a MethodDef row. `body` starts at its header. Returns false on any
 * fault. */
bool typing_run(Typing *typing, uint32_t method, Span body);

/* The instruction that starts at an offset; or null. */
TypedInstruction *typing_at(const Typing *typing, int64_t offset);
