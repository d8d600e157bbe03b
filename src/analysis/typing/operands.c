#include "analysis/typing/operands.h"

const Span *operand_types(Typing *typing, Cursor *signature, uint32_t count,
                          const TypeArguments *arguments)
{
    Span *types = ARENA_NEW(&typing->arena, Span, count);
    TypeArguments bounded = *arguments;
    bounded.effort = stack_types_effort(&typing->types);
    effort_spend(bounded.effort, count * sizeof *types + signature->bytes.size);
    CLEANUP(buffer_deinit) Buffer type = {0};
    for (uint32_t i = 0; i < count && !signature->failed; i++, type.size = 0) {
        signature_instantiate(&type, signature, &bounded);
        types[i] = arena_copy(&typing->arena, buffer_span(&type));
        if (!effort_spend(bounded.effort, type.size))
            cursor_fail(signature);
    }
    return types;
}

/* A call of a vararg method names that method as its parent. */
static Span owner_of(Typing *typing, Token member)
{
    const Metadata *metadata = typing->types.metadata;
    if (token_table(member) != TABLE_METHOD && token_table(member) != TABLE_MEMBER_REF)
        return (Span){0};
    Token owner = metadata_method_owner(metadata, member);
    if (token_table(owner) == TABLE_METHOD)
        owner = metadata_method_owner(metadata, owner);
    return stack_types_signature(&typing->types, owner);
}

static Span arguments_of(Span type)
{
    Cursor cursor = cursor_over(type);
    if (cursor_u8(&cursor) != ELEMENT_GENERIC_INSTANCE)
        return (Span){0};
    signature_skip_type(&cursor);
    return cursor_rest(&cursor);
}

bool operand_callee(Typing *typing, Token method, Callee *callee)
{
    const Metadata *metadata = typing->types.metadata;
    TypeArguments arguments = {0};
    Cursor signature = cursor_over(metadata_call_signature(metadata, method));
    if (token_table(method) == TABLE_METHOD_SPEC) {
        arguments.of_method =
            span_skip(metadata_blob(metadata, METHOD_SPEC_INSTANTIATION, token_row(method)), 1);
        method = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(method));
    }
    Span owner = owner_of(typing, method);
    arguments.of_type = arguments_of(owner);
    MethodHead head = signature_method_head(&signature);
    unsigned kind = head.convention & SIGNATURE_KIND_MASK;
    const Span *types = operand_types(typing, &signature, head.parameter_count + 1, &arguments);
    *callee = (Callee){head.convention, owner, types[0], types + 1, head.parameter_count};
    return !signature.failed && (kind <= SIGNATURE_VARARG || kind == SIGNATURE_UNMANAGED);
}

bool operand_field(Typing *typing, Token field, Span *type)
{
    const Metadata *metadata = typing->types.metadata;
    bool is_reference = token_table(field) == TABLE_MEMBER_REF;
    if (!is_reference && token_table(field) != TABLE_FIELD)
        return false;
    Cursor signature = cursor_over(metadata_blob(
        metadata, is_reference ? MEMBER_REF_SIGNATURE : FIELD_SIGNATURE, token_row(field)));
    bool is_field = cursor_u8(&signature) == SIGNATURE_FIELD;
    TypeArguments arguments = {.of_type = arguments_of(owner_of(typing, field))};
    *type = *operand_types(typing, &signature, 1, &arguments);
    return is_field && !signature.failed;
}

VariableUse operand_variable(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (opcode >= OP_LDARG_0 && opcode <= OP_STLOC_3)
        return (VariableUse){opcode >= OP_STLOC_0 ? ACCESS_STORE : ACCESS_LOAD, opcode < OP_LDLOC_0,
                             (opcode - OP_LDARG_0) % 4};
    /* The short and the long opcodes both run load, address, store: for arguments, then for
     * locals. */
    unsigned rank = opcode - (opcode >= OP_LDARG ? OP_LDARG : OP_LDARG_S);
    if (rank > OP_STLOC - OP_LDARG)
        return (VariableUse){0};
    return (VariableUse){ACCESS_LOAD + rank % 3, rank < 3, (uint32_t)instruction->operand};
}
