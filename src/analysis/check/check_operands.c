/* Checks the types of the values that each instruction pops.
 *
 * The JIT checks the arguments of calls, so for calls the rules are the JIT's. Elsewhere it
 * compiles nearly anything, so the rules are those of ECMA-335 III.1.5 and 6, relaxed for unsafe
 * code: integers of any size mix with each other and with addresses, and an object mixes with a
 * native int. */
#include <stdlib.h>

#include "analysis/check/checker.h"
#include "analysis/typing/operands.h"
#include "format/metadata/flags.h"

/* Sets of StackKind. */
enum {
    NATIVE_INT = 1 << STACK_NATIVE_INT,
    WORDS = NATIVE_INT | 1 << STACK_INT64,
    INTEGERS = WORDS | 1 << STACK_INT32,
    BY_REF = 1 << STACK_BY_REF,
    FLOATS = 1 << STACK_FLOAT32 | 1 << STACK_FLOAT64,
    NULL_REFERENCE = 1 << STACK_NULL,
    OBJECTS = NULL_REFERENCE | 1 << STACK_OBJECT,
    STRUCTS = 1 << STACK_VALUE,
    UNDECIDED = 1 << STACK_VARIABLE | 1 << STACK_UNKNOWN,

    BITS = INTEGERS | BY_REF,
    ADDRESSES = BITS | OBJECTS,
    INSTANCES = WORDS | BY_REF | OBJECTS,
    ANYTHING = ADDRESSES | FLOATS | STRUCTS,
};

static bool is_among(const StackType *type, unsigned kinds)
{
    return 1U << type->kind & (kinds | UNDECIDED);
}

typedef struct OperandConstraint {
    unsigned kinds;
    const char *description;
} OperandConstraint;

static const OperandConstraint an_integer = {BITS, "an integer"},
                               a_count = {INTEGERS, "an integer"}, a_float = {FLOATS, "a float"},
                               a_number = {BITS | FLOATS, "a number"},
                               a_convertible = {ADDRESSES | FLOATS, "a number"},
                               a_condition = {ADDRESSES, "an integer or a reference"},
                               an_address = {ADDRESSES, "an address"},
                               an_object = {OBJECTS | NATIVE_INT, "an object"},
                               an_array = {OBJECTS | NATIVE_INT, "an array"},
                               an_instance = {INSTANCES, "an object or an address"},
                               a_field_owner = {INSTANCES | STRUCTS,
                                                "an object, a struct or an address"},
                               a_typed_reference = {STRUCTS, "a typedref"};

/* The operands that a range of opcodes pops, with the top of the stack last. A demand is null where
 * a declared type decides. The rules are sorted by opcode. */
typedef struct Rule {
    Opcode first, last;
    const OperandConstraint *demands[3];
} Rule;

static const Rule rules[] = {
    {OP_BRFALSE_S, OP_BRTRUE_S, {&a_condition}},
    {OP_BRFALSE, OP_BRTRUE, {&a_condition}},
    {OP_SWITCH, OP_SWITCH, {&a_count}},
    {OP_LDIND_I1, OP_LDIND_REF, {&an_address}},
    {OP_STIND_REF, OP_STIND_REF, {&an_address, &an_object}},
    {OP_STIND_I1, OP_STIND_I8, {&an_address, &an_integer}},
    {OP_STIND_R4, OP_STIND_R8, {&an_address, &a_float}},
    {OP_SHL, OP_SHR_UN, {&an_integer, &a_count}},
    {OP_NEG, OP_NEG, {&a_number}},
    {OP_NOT, OP_NOT, {&an_integer}},
    {OP_CONV_I1, OP_CONV_I8, {&a_convertible}},
    {OP_CONV_R4, OP_CONV_R8, {&a_number}},
    {OP_CONV_U4, OP_CONV_U8, {&a_convertible}},
    {OP_CPOBJ, OP_CPOBJ, {&an_address, &an_address}},
    {OP_LDOBJ, OP_LDOBJ, {&an_address}},
    {OP_CASTCLASS, OP_ISINST, {&an_object}},
    {OP_CONV_R_UN, OP_CONV_R_UN, {&a_number}},
    {OP_UNBOX, OP_THROW, {&an_object}},
    {OP_LDFLD, OP_LDFLD, {&a_field_owner}},
    {OP_LDFLDA, OP_STFLD, {&an_instance}},
    {OP_STOBJ, OP_STOBJ, {&an_address}},
    {OP_CONV_OVF_I1_UN, OP_CONV_OVF_U_UN, {&a_convertible}},
    {OP_NEWARR, OP_NEWARR, {&a_count}},
    {OP_LDLEN, OP_LDLEN, {&an_array}},
    {OP_LDELEMA, OP_LDELEM_REF, {&an_array, &a_count}},
    {OP_STELEM_I, OP_STELEM_I8, {&an_array, &a_count, &an_integer}},
    {OP_STELEM_R4, OP_STELEM_R8, {&an_array, &a_count, &a_float}},
    {OP_STELEM_REF, OP_STELEM_REF, {&an_array, &a_count, &an_object}},
    {OP_LDELEM, OP_STELEM, {&an_array, &a_count}},
    {OP_UNBOX_ANY, OP_UNBOX_ANY, {&an_object}},
    {OP_CONV_OVF_I1, OP_CONV_OVF_U8, {&a_convertible}},
    {OP_REFANYVAL, OP_REFANYVAL, {&a_typed_reference}},
    {OP_CKFINITE, OP_CKFINITE, {&a_float}},
    {OP_MKREFANY, OP_MKREFANY, {&an_address}},
    {OP_CONV_U2, OP_CONV_OVF_U, {&a_convertible}},
    {OP_STIND_I, OP_STIND_I, {&an_address, &a_condition}},
    {OP_CONV_U, OP_CONV_U, {&a_convertible}},
    {OP_LDVIRTFTN, OP_LDVIRTFTN, {&an_object}},
    {OP_LOCALLOC, OP_ENDFILTER, {&a_count}},
    {OP_INITOBJ, OP_INITOBJ, {&an_address}},
    {OP_CPBLK, OP_CPBLK, {&an_address, &an_address, &a_count}},
    {OP_INITBLK, OP_INITBLK, {&an_address, &a_count, &a_count}},
    {OP_REFANYTYPE, OP_REFANYTYPE, {&a_typed_reference}},
};

static int compare_with_rule(const void *opcode, const void *rule)
{
    Opcode sought = *(const Opcode *)opcode;
    return (sought > ((const Rule *)rule)->last) - (sought < ((const Rule *)rule)->first);
}

static void check_demand(Checker *checker, const TypedInstruction *typed, const StackSlot *slot,
                         const OperandConstraint *demand)
{
    if (demand && !is_among(slot->type, demand->kinds))
        REPORT(checker, FINDING_OPERAND, typed, "takes %s, not %s", demand->description,
               checker_spell_type(checker, slot->type));
}

/* `ldfld`, `ldflda` and `stfld` on a static field discard the instance, whatever its type. */
static bool names_static_field(Checker *checker, const Instruction *instruction)
{
    if (instruction->info->operand != OPERAND_FIELD)
        return false;
    Resolved field =
        resolve_member(checker->references, checker->metadata, (Token)instruction->operand);
    return field.row && metadata_number(field.metadata, FIELD_FLAGS, field.row) & FIELD_STATIC;
}

static void check_rule(Checker *checker, const TypedInstruction *typed)
{
    const Rule *rule = bsearch(&typed->instruction.opcode, rules, COUNT_OF(rules), sizeof *rules,
                               compare_with_rule);
    if (!rule || names_static_field(checker, &typed->instruction))
        return;
    const StackSlot *slot = typed->before;
    for (uint32_t i = typed->pops; i > 0; i--, slot = slot->below)
        check_demand(checker, typed, slot, rule->demands[i - 1]);
}

/* The ways in which the two operands of a binary operation must be compatible. */

typedef enum Pairing {
    PAIRING_NONE,
    PAIRING_INTEGERS,
    PAIRING_NUMBERS,
    PAIRING_COMPARED,
} Pairing;

static Pairing pairing_of(Opcode opcode)
{
    if ((opcode >= OP_BEQ_S && opcode <= OP_BLT_UN_S) ||
        (opcode >= OP_BEQ && opcode <= OP_BLT_UN) || (opcode >= OP_CEQ && opcode <= OP_CLT_UN))
        return PAIRING_COMPARED;
    if ((opcode >= OP_ADD && opcode <= OP_DIV) || opcode == OP_REM)
        return PAIRING_NUMBERS;
    bool takes_integers = (opcode >= OP_DIV_UN && opcode <= OP_XOR) ||
                          (opcode >= OP_ADD_OVF && opcode <= OP_SUB_OVF_UN);
    return takes_integers ? PAIRING_INTEGERS : PAIRING_NONE;
}

static bool suit(const StackType *a, const StackType *b, unsigned one, unsigned other)
{
    return (is_among(a, one) && is_among(b, other)) || (is_among(a, other) && is_among(b, one));
}

static void check_pair(Checker *checker, const TypedInstruction *typed)
{
    Pairing pairing = pairing_of(typed->instruction.opcode);
    if (!pairing)
        return;
    const StackType *left = typed->before->below->type, *right = typed->before->type;
    bool compares = pairing == PAIRING_COMPARED;
    if (compares && !typed->is_entry && typed[-1].instruction.opcode == OP_LDC_I4_0)
        right = is_among(left, OBJECTS) ? stack_type_null() : right; /* Zero can stand for null. */
    if (suit(left, right, BITS, BITS) || suit(left, right, OBJECTS, NATIVE_INT | BY_REF) ||
        (pairing != PAIRING_INTEGERS && suit(left, right, FLOATS, FLOATS)) ||
        (compares &&
         (suit(left, right, OBJECTS, OBJECTS) || suit(left, right, NULL_REFERENCE, BITS))))
        return;
    REPORT(checker, FINDING_OPERAND, typed, "cannot %s %s and %s", compares ? "compare" : "take",
           checker_spell_type(checker, left), checker_spell_type(checker, right));
}

/* For each kind of declared type, the stack kinds that can be passed as it or stored in it. */

static const struct {
    unsigned passed, stored;
} accepted[] = {
    [STACK_INT32] = {INTEGERS, BITS},
    [STACK_NATIVE_INT] = {BITS, ADDRESSES},
    [STACK_INT64] = {BITS, BITS},
    [STACK_BY_REF] = {INSTANCES, ADDRESSES},
    [STACK_FLOAT32] = {FLOATS, FLOATS},
    [STACK_FLOAT64] = {FLOATS, FLOATS},
    [STACK_OBJECT] = {OBJECTS, OBJECTS | NATIVE_INT},
    [STACK_VALUE] = {STRUCTS, STRUCTS},
    [STACK_VARIABLE] = {ANYTHING, ANYTHING},
    [STACK_UNKNOWN] = {ANYTHING, ANYTHING},
};

static const char *spell_declared(Checker *checker, Span signature)
{
    return checker_spell_type(checker, &(StackType){STACK_UNKNOWN, signature, NULL});
}

/* The declared type that the instruction stores, returns or boxes the top value as; or empty. */
static Span destination(Typing *typing, const Instruction *instruction)
{
    VariableUse use = operand_variable(instruction);
    Token token = (Token)instruction->operand;
    Span type;
    if (use.access == ACCESS_STORE)
        return (use.is_argument ? typing->arguments.items : typing->locals.items)[use.index];
    switch (instruction->opcode) {
    case OP_RET:
        return typing->result;
    case OP_STFLD:
    case OP_STSFLD:
        return operand_field(typing, token, &type) ? type : (Span){0};
    case OP_STOBJ:
    case OP_STELEM:
    case OP_BOX:
        return stack_types_signature(&typing->types, token);
    default:
        return (Span){0};
    }
}

static void check_store(Checker *checker, const TypedInstruction *typed)
{
    Span declared = destination(&checker->typing, &typed->instruction);
    if (!declared.size)
        return;
    StackKind kind = stack_type_of(&checker->typing.types, declared)->kind;
    if (!is_among(typed->before->type, accepted[kind].stored))
        REPORT(checker, FINDING_OPERAND, typed, "takes %s, not %s",
               spell_declared(checker, declared), checker_spell_type(checker, typed->before->type));
}

static const OperandConstraint *demand_on_this(Checker *checker, const TypedInstruction *call,
                                               const Callee *callee)
{
    static const OperandConstraint a_constrained_address = {WORDS | BY_REF, "an address"};
    if (checker_prefix(checker, call, OP_CONSTRAINED))
        return &a_constrained_address;
    StackKind owner = stack_type_of(&checker->typing.types, callee->owner)->kind;
    if (owner == STACK_OBJECT)
        return call->instruction.opcode == OP_CALLVIRT ? &an_object : &an_instance;
    return &an_address;
}

/* On x86 an int32 is a native int, and the C++ compiler passes addresses as int32. */
static unsigned kinds_passed_as(Checker *checker, Span parameter)
{
    StackKind kind = stack_type_of(&checker->typing.types, parameter)->kind;
    return accepted[kind == STACK_INT32 && checker->is_x86_only ? STACK_NATIVE_INT : kind].passed;
}

static void check_call(Checker *checker, const TypedInstruction *call)
{
    Callee callee;
    if (!operand_callee(&checker->typing, (Token)call->instruction.operand, &callee))
        return;
    const StackSlot *slot = call->before;
    if (call->instruction.opcode == OP_CALLI) {
        check_demand(checker, call, slot, &(OperandConstraint){BITS, "a function pointer"});
        slot = slot->below;
    }
    for (uint32_t number = callee.parameter_count; number > 0; number--, slot = slot->below) {
        Span declared = callee.parameters[number - 1];
        if (!is_among(slot->type, kinds_passed_as(checker, declared)))
            REPORT(checker, FINDING_OPERAND, call, "takes %s as argument %u, not %s",
                   spell_declared(checker, declared), number,
                   checker_spell_type(checker, slot->type));
    }
    if (call->instruction.opcode == OP_NEWOBJ || !convention_implies_this(callee.convention))
        return;
    const OperandConstraint *demand = demand_on_this(checker, call, &callee);
    if (!is_among(slot->type, demand->kinds))
        REPORT(checker, FINDING_OPERAND, call, "takes %s as `this`, not %s", demand->description,
               checker_spell_type(checker, slot->type));
}

void check_operands(Checker *checker)
{
    VECTOR_EACH (typed, &checker->typing.code) {
        if (!effort_is_left(checker_effort(checker)))
            return;
        if (!typed->is_reachable || typed->has_fault || !typed->pops)
            continue;
        if (typed->instruction.info->flow == FLOW_CALL) {
            check_call(checker, typed);
            continue;
        }
        check_rule(checker, typed);
        check_pair(checker, typed);
        check_store(checker, typed);
    }
}
