#include "analysis/typing/effects.h"

#include "analysis/typing/operands.h"

const StackSlot *stack_push(Typing *typing, const StackSlot *stack, const StackType *type)
{
    StackSlot *slot = ARENA_NEW(&typing->arena, StackSlot, 1);
    *slot = (StackSlot){type, stack, stack_depth(stack) + 1};
    return slot;
}

/* Most instructions with a fixed result type name it in their mnemonic: ldc.i8, conv.ovf.u2.un. */
static ElementType element_in_mnemonic(Span mnemonic)
{
    span_split(&mnemonic, '.');
    span_take(&mnemonic, SPAN("ovf."));
    uint8_t letter = span_at(mnemonic, 0), size = span_at(mnemonic, 1);
    if (letter == 'r')
        return size == '4' ? ELEMENT_R4 : ELEMENT_R8;
    if (letter != 'i' && letter != 'u')
        return ELEMENT_END;
    return size == '8' ? ELEMENT_I8 : isdigit(size) ? ELEMENT_I4 : ELEMENT_I;
}

static bool is_arithmetic(Opcode opcode)
{
    return (opcode >= OP_ADD && opcode <= OP_XOR) ||
           (opcode >= OP_ADD_OVF && opcode <= OP_SUB_OVF_UN);
}

/* The result type by ECMA-335 III.1.5, extended to the other combinations that the JIT accepts. */
static const StackType *arithmetic_result(StackTypes *types, Opcode opcode, const StackType *left,
                                          const StackType *right)
{
    bool adds = opcode == OP_ADD || opcode == OP_ADD_OVF || opcode == OP_ADD_OVF_UN;
    bool subtracts = opcode == OP_SUB || opcode == OP_SUB_OVF || opcode == OP_SUB_OVF_UN;
    const StackType *wider = left->kind >= right->kind ? left : right;
    if (wider->kind == STACK_VARIABLE)
        return wider == left ? right : left;
    bool is_address = wider->kind == STACK_BY_REF || wider->kind == STACK_OBJECT;
    if (is_address && (adds || (subtracts && left->kind > right->kind)))
        return wider->kind == STACK_BY_REF ? wider
                                           : stack_type_around(types, ELEMENT_BY_REF, (Span){0});
    return is_address || wider->kind == STACK_NATIVE_INT ? stack_type_of_element(types, ELEMENT_I)
                                                         : wider;
}

/* The type of the object reference in an array's element, or at an address. */
static const StackType *reference_within(StackTypes *types, const StackType *holder)
{
    ElementType element = span_at(holder->signature, 0);
    bool is_known =
        element == ELEMENT_VECTOR || element == ELEMENT_BY_REF || element == ELEMENT_POINTER;
    return stack_type_boxed(types, is_known ? span_skip(holder->signature, 1) : (Span){0});
}

static ElementType fixed_result(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_CEQ:
    case OP_CGT:
    case OP_CGT_UN:
    case OP_CLT:
    case OP_CLT_UN:
    case OP_SIZEOF:
        return ELEMENT_I4;
    case OP_LDLEN:
    case OP_LDFTN:
    case OP_LDVIRTFTN:
    case OP_LOCALLOC:
        return ELEMENT_I;
    case OP_LDSTR:
        return ELEMENT_STRING;
    case OP_MKREFANY:
        return ELEMENT_TYPED_BY_REF;
    default:
        return element_in_mnemonic(instruction->info->mnemonic);
    }
}

static const StackType *result_by_opcode(StackTypes *types, const TypedInstruction *typed)
{
    Opcode opcode = typed->instruction.opcode;
    const StackSlot *top = typed->before;
    if (is_arithmetic(opcode))
        return arithmetic_result(types, opcode, top->below->type, top->type);
    switch (opcode) {
    case OP_SHL:
    case OP_SHR:
    case OP_SHR_UN:
        return top->below->type;
    case OP_NEG:
    case OP_NOT:
    case OP_CKFINITE:
    case OP_DUP:
        return top->type;
    case OP_LDNULL:
        return stack_type_null();
    case OP_LDIND_REF:
        return reference_within(types, top->type);
    case OP_LDELEM_REF:
        return reference_within(types, top->below->type);
    case OP_ARGLIST:
        return stack_type_handle(types, "RuntimeArgumentHandle");
    case OP_REFANYTYPE:
        return stack_type_handle(types, "RuntimeTypeHandle");
    default:
        return stack_type_of_element(types, fixed_result(&typed->instruction));
    }
}

static const StackType *result_by_type(StackTypes *types, const TypedInstruction *typed)
{
    Span type = stack_types_signature(types, (Token)typed->instruction.operand);
    switch (typed->instruction.opcode) {
    case OP_BOX:
    case OP_CASTCLASS:
    case OP_ISINST:
        return stack_type_boxed(types, type);
    case OP_NEWARR:
        return stack_type_around(types, ELEMENT_VECTOR, type);
    case OP_UNBOX:
    case OP_LDELEMA:
    case OP_REFANYVAL:
        return stack_type_around(types, ELEMENT_BY_REF, type);
    case OP_SIZEOF:
    case OP_MKREFANY:
        return result_by_opcode(types, typed);
    default:
        return stack_type_of(types, type);
    }
}

static const StackType *result_by_field(StackTypes *types, const TypedInstruction *typed, Span type)
{
    Opcode opcode = typed->instruction.opcode;
    if (opcode != OP_LDFLDA && opcode != OP_LDSFLDA)
        return stack_type_of(types, type);
    bool is_unmanaged = opcode == OP_LDFLDA && typed->before->type->kind == STACK_NATIVE_INT;
    return stack_type_around(types, is_unmanaged ? ELEMENT_POINTER : ELEMENT_BY_REF, type);
}

/* An instruction's stack effect, as far as its operand determines it. */
typedef struct Effect {
    uint32_t pops;
    bool pushes;
    const StackType *result; /* Null where the stack or the opcode decides. */
    Span field;
} Effect;

static bool read_call(Typing *typing, const Instruction *instruction, Effect *effect)
{
    Callee callee;
    Token token = (Token)instruction->operand;
    bool is_indirect = instruction->opcode == OP_CALLI, creates = instruction->opcode == OP_NEWOBJ;
    if (is_indirect != (token_table(token) == TABLE_STAND_ALONE_SIG) ||
        !operand_callee(typing, token, &callee))
        return false;
    if (instruction->info->flow != FLOW_CALL)
        return true;
    effect->pops = callee.parameter_count + is_indirect +
                   (!creates && convention_implies_this(callee.convention));
    effect->pushes = creates || span_at(callee.result, 0) != ELEMENT_VOID;
    effect->result = stack_type_of(&typing->types, creates ? callee.owner : callee.result);
    return true;
}

static bool read_token(Typing *typing, Token token, Effect *effect)
{
    Span ignored;
    Callee callee;
    const char *handle = coded_index_allows(CODED_TYPE_DEF_OR_REF, token_table(token))
                             ? "RuntimeTypeHandle"
                         : operand_field(typing, token, &ignored) ? "RuntimeFieldHandle"
                         : operand_callee(typing, token, &callee) ? "RuntimeMethodHandle"
                                                                  : NULL;
    effect->result = handle ? stack_type_handle(&typing->types, handle) : NULL;
    return handle && metadata_has(typing->types.metadata, token);
}

static bool read_operand(Typing *typing, const Instruction *instruction, Effect *effect)
{
    Token token = (Token)instruction->operand;
    Span units;
    switch (instruction->info->operand) {
    case OPERAND_METHOD:
    case OPERAND_SIGNATURE:
        return read_call(typing, instruction, effect);
    case OPERAND_FIELD:
        return operand_field(typing, token, &effect->field);
    case OPERAND_TYPE:
        return coded_index_allows(CODED_TYPE_DEF_OR_REF, token_table(token)) &&
               metadata_has(typing->types.metadata, token);
    case OPERAND_TOKEN:
        return read_token(typing, token, effect);
    case OPERAND_STRING:
        return metadata_user_string(typing->types.metadata, token, &units);
    default:
        return true;
    }
}

static bool read_variable(Typing *typing, const Instruction *instruction, Effect *effect)
{
    VariableUse use = operand_variable(instruction);
    if (!use.access)
        return true;
    if (use.index >= (use.is_argument ? typing->arguments.count : typing->locals.count))
        return false;
    Span type = (use.is_argument ? typing->arguments.items : typing->locals.items)[use.index];
    effect->result = use.access == ACCESS_ADDRESS
                         ? stack_type_around(&typing->types, ELEMENT_BY_REF, type)
                         : stack_type_of(&typing->types, type);
    return true;
}

static const StackType *result_of(Typing *typing, const TypedInstruction *typed,
                                  const Effect *effect)
{
    if (effect->result)
        return effect->result;
    if (effect->field.size)
        return result_by_field(&typing->types, typed, effect->field);
    return typed->instruction.info->operand == OPERAND_TYPE
               ? result_by_type(&typing->types, typed)
               : result_by_opcode(&typing->types, typed);
}

FlowFaultKind effect_apply(Typing *typing, TypedInstruction *typed)
{
    const Instruction *instruction = &typed->instruction;
    Effect effect = {(uint32_t)instruction->info->pops, .pushes = instruction->info->pushes > 0};
    if (instruction->opcode == OP_RET)
        effect.pops = span_at(typing->result, 0) != ELEMENT_VOID;
    if (!read_operand(typing, instruction, &effect))
        return FLOW_BAD_TOKEN;
    if (!read_variable(typing, instruction, &effect))
        return FLOW_BAD_VARIABLE;
    typed->pops = effect.pops;
    if (effect.pops > stack_depth(typed->before))
        return FLOW_UNDERFLOW;
    const StackSlot *stack = typed->before;
    for (uint32_t i = instruction->opcode == OP_DUP; i < effect.pops; i++)
        stack = stack->below;
    if (effect.pushes)
        stack = stack_push(typing, stack, result_of(typing, typed, &effect));
    typed->after = instruction->info->flow == FLOW_LEAVE ? NULL : stack;
    return FLOW_SOUND;
}
