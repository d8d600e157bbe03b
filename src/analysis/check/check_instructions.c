/* Checks each instruction's prefixes, its stack depth and the member that it refers to. */
#include "analysis/check/checker.h"
#include "analysis/typing/operands.h"
#include "format/metadata/flags.h"

/* Prefixes (ECMA-335 III.2). */

static bool accesses_address(Opcode opcode)
{
    return (opcode >= OP_LDIND_I1 && opcode <= OP_STIND_R8) || opcode == OP_STIND_I ||
           opcode == OP_LDFLD || opcode == OP_STFLD || opcode == OP_LDOBJ || opcode == OP_STOBJ ||
           opcode == OP_INITBLK || opcode == OP_CPBLK;
}

static bool prefix_suits(Opcode prefix, Opcode opcode)
{
    switch (prefix) {
    case OP_UNALIGNED:
        return accesses_address(opcode);
    case OP_VOLATILE:
        return accesses_address(opcode) || opcode == OP_LDSFLD || opcode == OP_STSFLD;
    case OP_TAIL:
        return opcode == OP_CALL || opcode == OP_CALLI || opcode == OP_CALLVIRT;
    case OP_CONSTRAINED:
        return opcode == OP_CALLVIRT || opcode == OP_CALL || opcode == OP_LDFTN;
    default:
        return opcode == OP_LDELEMA || opcode == OP_CALL;
    }
}

/* `subject` is the instruction that the prefix applies to, after any further prefixes. */
static void check_prefix(Checker *checker, const TypedInstruction *prefix,
                         const TypedInstruction *subject)
{
    Opcode opcode = prefix->instruction.opcode;
    int64_t operand = prefix->instruction.operand;
    bool returns =
        subject < VECTOR_LAST(&checker->typing.code) && subject[1].instruction.opcode == OP_RET;
    if (opcode == OP_NO)
        REPORT(checker, FINDING_PREFIX, prefix, "is not supported by the runtime");
    else if (!prefix_suits(opcode, subject->instruction.opcode))
        REPORT(checker, FINDING_PREFIX, prefix, "cannot stand before %.*s",
               SPAN_ARGS(subject->instruction.info->mnemonic));
    else if (prefix[1].is_entry)
        REPORT(checker, FINDING_PREFIX, prefix,
               "is parted from its instruction by a branch target or the edge of a block");
    else if (opcode == OP_UNALIGNED && operand != 1 && operand != 2 && operand != 4)
        REPORT(checker, FINDING_PREFIX, prefix, "takes 1, 2 or 4, not %d", (int)operand);
    else if (opcode == OP_TAIL && !returns)
        REPORT(checker, FINDING_PREFIX, prefix, "needs a ret straight after its call");
}

/* The depth of the stack. */

static bool must_empty_stack(const Checker *checker, const TypedInstruction *typed)
{
    Opcode opcode = typed->instruction.opcode;
    return opcode == OP_RET || opcode == OP_JMP || opcode == OP_LOCALLOC ||
           opcode == OP_ENDFILTER ||
           (typed->instruction.info->flow == FLOW_CALL && checker_prefix(checker, typed, OP_TAIL));
}

static void check_leftovers(Checker *checker, const TypedInstruction *typed)
{
    uint32_t left = stack_depth(typed->before) - typed->pops;
    if (left && must_empty_stack(checker, typed))
        REPORT(checker, FINDING_STACK, typed, "leaves %u value%s on the stack, and may leave none",
               left, left == 1 ? "" : "s");
}

static void check_max_stack(Checker *checker)
{
    uint32_t limit = checker->typing.body.max_stack, deepest = 0;
    const TypedInstruction *first = NULL;
    VECTOR_EACH (typed, &checker->typing.code) {
        deepest = MAXIMUM(deepest, stack_depth(typed->after));
        if (!first && deepest > limit)
            first = typed;
    }
    if (first)
        REPORT(checker, FINDING_STACK, first,
               "overflows the stack: .maxstack is %u, and must be %u", limit, deepest);
}

/* Members. */

static bool is_abstract_class(Resolved method)
{
    uint32_t type = metadata_list_owner(method.metadata, TYPE_DEF_METHODS, method.row);
    return metadata_number(method.metadata, TYPE_DEF_FLAGS, type) & TYPE_ABSTRACT;
}

static bool has_own_signature(Checker *checker, Token method)
{
    Typing *typing = &checker->typing;
    Callee own, other;
    if (!operand_callee(typing, token_make(TABLE_METHOD, typing->method), &own) ||
        !operand_callee(typing, method, &other))
        return true;
    return own.convention == other.convention && own.parameter_count == other.parameter_count &&
           (span_at(own.result, 0) == ELEMENT_VOID) == (span_at(other.result, 0) == ELEMENT_VOID);
}

/* A generic class may go by its bare name only in its own code. */
static bool lacks_generic_arguments(Checker *checker, Token token, Resolved method)
{
    const Metadata *metadata = checker->metadata;
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(token));
    else if (span_at(metadata_blob(method.metadata, METHOD_SIGNATURE, method.row), 0) &
             SIGNATURE_GENERIC)
        return true;
    Token owner = metadata_method_owner(metadata, token);
    if (token_table(owner) == TABLE_TYPE_SPEC ||
        owner == metadata_method_owner(metadata, token_make(TABLE_METHOD, checker->typing.method)))
        return false;
    Resolved type = resolve_type(checker->references, metadata, owner);
    return type.row && metadata_find_first(type.metadata, GENERIC_PARAM_OWNER,
                                           token_make(TABLE_TYPE_DEF, type.row));
}

/* Why the instruction cannot be used with this method; or null. */
static const char *method_fault(Checker *checker, const TypedInstruction *typed, Resolved method)
{
    uint32_t flags = metadata_number(method.metadata, METHOD_FLAGS, method.row);
    Opcode opcode = typed->instruction.opcode;
    if (lacks_generic_arguments(checker, (Token)typed->instruction.operand, method))
        return "needs generic arguments";
    if (opcode == OP_CALLVIRT || opcode == OP_LDVIRTFTN)
        return flags & METHOD_STATIC ? "is static" : NULL;
    if (opcode == OP_NEWOBJ) {
        Span name = metadata_string(method.metadata, METHOD_NAME, method.row);
        if (flags & METHOD_STATIC || !span_is(name, ".ctor"))
            return "is not a constructor";
        return is_abstract_class(method) ? "belongs to an abstract class" : NULL;
    }
    if (opcode == OP_JMP && !has_own_signature(checker, (Token)typed->instruction.operand))
        return "has another signature than this method";
    return flags & METHOD_ABSTRACT && !checker_prefix(checker, typed, OP_CONSTRAINED)
               ? "is abstract"
               : NULL;
}

/* `ldfld`, `ldflda` and `stfld` accept static fields too, but not the other way round. */
static const char *field_fault(Opcode opcode, Resolved field)
{
    uint32_t flags = metadata_number(field.metadata, FIELD_FLAGS, field.row);
    bool needs_static = opcode == OP_LDSFLD || opcode == OP_LDSFLDA || opcode == OP_STSFLD;
    if (flags & FIELD_LITERAL)
        return "is a constant, with no storage";
    return needs_static && !(flags & FIELD_STATIC) ? "is not static" : NULL;
}

static void check_member(Checker *checker, const TypedInstruction *typed)
{
    OperandKind kind = typed->instruction.info->operand;
    Token token = (Token)typed->instruction.operand;
    if (kind != OPERAND_METHOD && kind != OPERAND_FIELD)
        return;
    Resolved member = resolve_member(checker->references, checker->metadata, token);
    if (!member.row)
        return;
    const char *fault = kind == OPERAND_METHOD ? method_fault(checker, typed, member)
                                               : field_fault(typed->instruction.opcode, member);
    if (fault)
        REPORT(checker, FINDING_MEMBER, typed, "cannot take %s, which %s",
               checker_spell_token(checker, token), fault);
}

/* Types that are allowed only in some places. */

/* The JIT elides a box that the next instruction only tests or unboxes. */
static bool is_box_elided(const Checker *checker, const TypedInstruction *box)
{
    if (box == VECTOR_LAST(&checker->typing.code))
        return false;
    Opcode next = box[1].instruction.opcode;
    return box[1].instruction.info->flow == FLOW_FORK || next == OP_ISINST ||
           next == OP_UNBOX_ANY || next == OP_LDNULL;
}

static void check_heap_type(Checker *checker, const TypedInstruction *typed)
{
    Opcode opcode = typed->instruction.opcode;
    if (opcode != OP_NEWARR && opcode != OP_BOX)
        return;
    StackTypes *types = &checker->typing.types;
    Token token = (Token)typed->instruction.operand;
    const StackType *type = stack_type_of(types, stack_types_signature(types, token));
    if (type->kind == STACK_BY_REF || span_at(type->signature, 0) == ELEMENT_VOID ||
        (stack_type_is_ref_struct(types, type) &&
         (opcode == OP_NEWARR || !is_box_elided(checker, typed))))
        REPORT(checker, FINDING_OPERAND, typed, "cannot take %s, which cannot be on the heap",
               checker_spell_token(checker, token));
}

static void check_locals(Checker *checker)
{
    VECTOR_EACH (local, &checker->typing.locals)
        if (span_at(*local, 0) == ELEMENT_VOID)
            REPORT_AT(checker, FINDING_CODE, 0, "local %td cannot be void",
                      local - checker->typing.locals.items);
}

/* The method as a whole. */

static void check_arglist(Checker *checker, const TypedInstruction *typed)
{
    if (typed->instruction.opcode != OP_ARGLIST)
        return;
    Span signature = metadata_blob(checker->metadata, METHOD_SIGNATURE, checker->typing.method);
    if ((span_at(signature, 0) & SIGNATURE_KIND_MASK) != SIGNATURE_VARARG)
        REPORT(checker, FINDING_CODE, typed, "is allowed only in a vararg method");
}

/* Type inference reports falling off the end only for reachable code; this covers the rest. */
static void check_end(Checker *checker)
{
    const TypedInstruction *last = VECTOR_LAST(&checker->typing.code);
    if (!last->is_reachable && last->instruction.info->flow <= FLOW_FORK)
        checker_report(checker, FINDING_FALLS_OFF, last->instruction.offset,
                       "the code runs past the end of the method");
}

void check_instructions(Checker *checker)
{
    const TypedInstruction *prefixes = checker->typing.code.items;
    VECTOR_EACH (typed, &checker->typing.code) {
        if (!effort_is_left(checker_effort(checker)))
            return;
        if (typed->instruction.info->flow == FLOW_PREFIX)
            continue;
        for (; prefixes < typed; prefixes++)
            check_prefix(checker, prefixes, typed);
        prefixes++;
        if (!typed->is_reachable || typed->has_fault)
            continue;
        check_leftovers(checker, typed);
        check_member(checker, typed);
        check_heap_type(checker, typed);
        check_arglist(checker, typed);
    }
    check_locals(checker);
    check_max_stack(checker);
    check_end(checker);
}
