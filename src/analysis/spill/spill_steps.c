#include "analysis/spill/spill_steps.h"

#include "format/metadata/flags.h"

/* The next instruction, if it is reached only by falling through from `typed`; otherwise null. */
static const TypedInstruction *successor(const Typing *typing, const TypedInstruction *typed)
{
    bool goes_on = typed && typed->instruction.info->flow < FLOW_FORK;
    return goes_on && typed != VECTOR_LAST(&typing->code) && !typed[1].is_entry ? typed + 1 : NULL;
}

static bool is(const TypedInstruction *typed, Opcode opcode)
{
    return typed && typed->instruction.opcode == opcode;
}

static bool variable_allows_ref_struct(const Typing *typing, Span signature)
{
    const Metadata *metadata = typing->types.metadata;
    Token owner = token_make(TABLE_METHOD, typing->method);
    Cursor variable = cursor_over(signature);
    if (cursor_u8(&variable) == ELEMENT_TYPE_VARIABLE)
        owner = metadata_method_owner(metadata, owner);
    uint32_t row =
        rows_at(metadata_find(metadata, GENERIC_PARAM_OWNER, owner), cursor_compressed(&variable));
    return metadata_number(metadata, GENERIC_PARAM_FLAGS, row) & GENERIC_ALLOWS_REF_STRUCT;
}

static bool may_be_ref_struct(const Typing *typing, const StackType *type)
{
    return type->kind == STACK_VARIABLE ? variable_allows_ref_struct(typing, type->signature)
                                        : stack_type_is_ref_struct(&typing->types, type);
}

/* A ref struct cannot be boxed, so the JIT must see the whole pattern in order to elide the
 * `box`. */
static const TypedInstruction *end_of_box(const Typing *typing, const TypedInstruction *box)
{
    const TypedInstruction *next = successor(typing, box);
    if (is(next, OP_ISINST))
        next = successor(typing, next);
    if (is(next, OP_LDNULL) &&
        (is(successor(typing, next), OP_CGT_UN) || is(successor(typing, next), OP_CEQ)))
        return next + 1;
    bool is_known = is(next, OP_UNBOX_ANY) || is(next, OP_BRTRUE) || is(next, OP_BRTRUE_S) ||
                    is(next, OP_BRFALSE) || is(next, OP_BRFALSE_S);
    return is_known ? next : box;
}

/* No local can be declared with a type that the module has no token for. */
static bool leaves_nameless_type(const TypedInstruction *first, const TypedInstruction *last)
{
    const StackSlot *slot = last->after;
    for (; stack_depth(slot) >= MAXIMUM(stack_depth(first->after), 1); slot = slot->below)
        if (slot->type->handle_name)
            return true;
    return false;
}

bool spill_step_is_tail_call(const TypedInstruction *first)
{
    bool is_tail_call = false;
    for (; first->instruction.info->flow == FLOW_PREFIX; first++)
        is_tail_call |= is(first, OP_TAIL);
    return is_tail_call && first->instruction.info->flow == FLOW_CALL && is(first + 1, OP_RET);
}

const TypedInstruction *spill_step_end(const Typing *typing, const TypedInstruction *first)
{
    const TypedInstruction *last = first;
    while (last->instruction.info->flow == FLOW_PREFIX)
        last++;
    const TypedInstruction *next = successor(typing, last);
    if (spill_step_is_tail_call(first) && next)
        return next;
    /* Spilling to a float64 in between would round the value twice. */
    if (is(last, OP_CONV_R_UN) && is(next, OP_CONV_R4))
        return next;
    if (is(last, OP_BOX) && may_be_ref_struct(typing, last->before->type))
        return end_of_box(typing, last);
    while (leaves_nameless_type(first, last) && successor(typing, last))
        last++;
    return last;
}
