#include "debug/expressions/operator_choice.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/number.h"
#include "debug/expressions/type_parameters.h"

typedef struct Chooser {
    Session *session;
    Operator operation;
    const Value *operands;
    uint32_t count;
    bool may_lift;
    VECTOR(Operation) applicable;
} Chooser;

static void chooser_deinit(Chooser *chooser)
{
    vector_deinit(&chooser->applicable);
}

static const Type *plain_type(const Chooser *chooser, uint32_t index)
{
    return type_for_members(chooser->session,
                            type_without_nullable(value_static_type(&chooser->operands[index])));
}

static bool takes_the_same(const Operation *a, const Operation *b)
{
    return type_equal(a->operands[0], b->operands[0]) && type_equal(a->operands[1], b->operands[1]);
}

/* Skips duplicates, since both operands' types may supply the same operator. */
static void add_if_applicable(Chooser *chooser, const Operation *candidate)
{
    for (uint32_t i = 0; i < chooser->count; i++)
        if (!value_converts(chooser->session, &chooser->operands[i], candidate->operands[i]))
            return;
    VECTOR_EACH (known, &chooser->applicable)
        if (takes_the_same(known, candidate) &&
            known->method.member.row == candidate->method.member.row &&
            type_equal(known->method.member.owner, candidate->method.member.owner))
            return;
    VECTOR_PUSH(&chooser->applicable, *candidate);
}

static void consider(Chooser *chooser, Operation candidate)
{
    add_if_applicable(chooser, &candidate);
    bool compares = operator_compares(chooser->operation);
    if (!chooser->may_lift || !type_is_plain_value(candidate.result) ||
        (compares && candidate.result->element != ELEMENT_BOOLEAN))
        return;
    for (uint32_t i = 0; i < chooser->count; i++) {
        if (!type_is_plain_value(candidate.operands[i]))
            return;
        candidate.operands[i] = type_nullable(chooser->session, candidate.operands[i]);
    }
    if (!compares)
        candidate.result = type_nullable(chooser->session, candidate.result);
    candidate.is_lifted = true;
    add_if_applicable(chooser, &candidate);
}

/* The operators that types define. */

static void consider_method(Chooser *chooser, const Member *member)
{
    Operation candidate = {.method = method_instantiate(chooser->session, member, (TypeList){0})};
    TypeList parameters = candidate.method.signature.parameters;
    if (parameters.count != chooser->count || !member_is_static(member) ||
        member_is_virtual(member))
        return;
    for (uint32_t i = 0; i < parameters.count; i++)
        candidate.operands[i] = type_without_by_ref(parameters.items[i]);
    candidate.result = candidate.method.signature.result;
    consider(chooser, candidate);
}

/* A base's operators count only where the type has none that applies. */
static void add_defined_by(Chooser *chooser, const Type *type)
{
    Span name = span_of(operator_infos[chooser->operation].method);
    CLEANUP(chooser_deinit) Chooser own = *chooser;
    own.applicable = (__typeof__(own.applicable)){0};
    TYPE_AND_BASES (each, chooser->session, name.size && !type_keyword(type) ? type : NULL) {
        CLEANUP(vector_deinit) Members members = {0};
        if (!own.applicable.count)
            members_declared(chooser->session, each, MEMBER_METHOD, name, &members);
        VECTOR_EACH (member, &members)
            consider_method(&own, member);
    }
    VECTOR_EACH (candidate, &own.applicable)
        add_if_applicable(chooser, candidate);
}

/* The language's own operators. */

static void consider_own(Chooser *chooser, const Type *left, const Type *right, const Type *result)
{
    consider(chooser, (Operation){{left, chooser->count > 1 ? right : NULL},
                                  .result = operator_compares(chooser->operation)
                                                ? type_primitive(ELEMENT_BOOLEAN)
                                                : result});
}

static bool is_bitwise(Operator operation)
{
    return operation == OPERATOR_AND || operation == OPERATOR_OR || operation == OPERATOR_XOR;
}

static bool has_operand(const Chooser *chooser, ElementType element)
{
    for (uint32_t i = 0; i < chooser->count; i++)
        if (plain_type(chooser, i) && plain_type(chooser, i)->element == element)
            return true;
    return false;
}

static bool is_for_number(const Chooser *chooser, ElementType element)
{
    Operator operation = chooser->operation;
    if ((element == ELEMENT_I || element == ELEMENT_U) && !has_operand(chooser, ELEMENT_I) &&
        !has_operand(chooser, ELEMENT_U))
        return false;
    if (operation == OPERATOR_NEGATE)
        return element_is_signed(element) || !element_is_integer(element);
    if (is_bitwise(operation) || operator_shifts(operation) || operation == OPERATOR_COMPLEMENT)
        return element_is_integer(element);
    return chooser->count > 1 || operation == OPERATOR_PLUS;
}

static void add_for_numbers(Chooser *chooser)
{
    for (size_t i = 0; i < COUNT_OF(arithmetic_types); i++) {
        const Type *type = type_primitive(arithmetic_types[i]);
        if (is_for_number(chooser, type->element))
            consider_own(chooser, type,
                         operator_shifts(chooser->operation) ? type_primitive(ELEMENT_I4) : type,
                         type);
    }
}

static void add_for_enum(Chooser *chooser, const Type *type)
{
    Operator operation = chooser->operation;
    const Type *number = type_primitive(type_enum_element(chooser->session, type));
    if (!number)
        return;
    size_t count = chooser->applicable.count;
    if (operation == OPERATOR_SUBTRACT)
        consider_own(chooser, type, type, number);
    /* In `0 - e` the compiler takes the zero for a member of the enum. */
    if (operation == OPERATOR_ADD ||
        (operation == OPERATOR_SUBTRACT && chooser->applicable.count == count))
        consider_own(chooser, number, type, type);
    if (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT)
        consider_own(chooser, type, number, type);
    if (operator_compares(operation) || is_bitwise(operation) || operation == OPERATOR_COMPLEMENT)
        consider_own(chooser, type, type, type);
}

/* The result says whether there can be no other operator, as for two classes that have conversions
 * to numbers. */
static bool add_for_references(Chooser *chooser)
{
    const Type *object = type_primitive(ELEMENT_OBJECT), *string = type_primitive(ELEMENT_STRING);
    if (chooser->operation == OPERATOR_ADD) {
        consider_own(chooser, string, string, string);
        consider_own(chooser, string, object, string);
        consider_own(chooser, object, string, string);
    }
    if (!operator_tests_equality(chooser->operation))
        return false;
    bool are_references = !type_is_value(value_static_type(&chooser->operands[0])) &&
                          !type_is_value(value_static_type(&chooser->operands[1]));
    if (are_references)
        consider_own(chooser, object, object, NULL);
    if (are_references && !has_operand(chooser, ELEMENT_STRING))
        return true;
    consider_own(chooser, string, string, NULL);
    return false;
}

static void add_own(Chooser *chooser)
{
    Operator operation = chooser->operation;
    const Type *boolean = type_primitive(ELEMENT_BOOLEAN);
    if (add_for_references(chooser))
        return;
    add_for_numbers(chooser);
    add_for_enum(chooser, plain_type(chooser, 0));
    if (chooser->count > 1 && !type_equal(plain_type(chooser, 0), plain_type(chooser, 1)))
        add_for_enum(chooser, plain_type(chooser, 1));
    if (is_bitwise(operation) || operator_tests_equality(operation) || operation == OPERATOR_NOT)
        consider_own(chooser, boolean, boolean, boolean);
}

/* Choosing. */

/* In `e - 0` the zero could be a member of the enum or a number. Unless its type is exactly
 * that of the enum's numbers, the compiler prefers the member. */
static bool wins_tie(const Chooser *chooser, const Operation *a, const Operation *b)
{
    if (takes_the_same(a, b))
        return b->is_lifted && !a->is_lifted;
    return chooser->operation == OPERATOR_SUBTRACT && !a->method.member.row && a < b &&
           type_enum_element(chooser->session, type_without_nullable(a->operands[0]));
}

static bool is_better(const Chooser *chooser, const Operation *a, const Operation *b)
{
    bool is_ever_better = false;
    for (uint32_t i = 0; i < chooser->count; i++) {
        int order = conversion_compare(chooser->session, &chooser->operands[i], a->operands[i],
                                       b->operands[i]);
        if (order < 0)
            return false;
        is_ever_better |= order > 0;
    }
    return is_ever_better || wins_tie(chooser, a, b);
}

static Fit choose(Session *session, Operator operation, const Value *operands, Operation *chosen)
{
    CLEANUP(chooser_deinit)
    Chooser chooser = {session, operation, operands, .count = operator_arity(operation)};
    for (uint32_t i = 0; i < chooser.count; i++)
        chooser.may_lift |= !type_keyword(value_static_type(&operands[i]));
    for (uint32_t i = 0; i < chooser.count; i++)
        add_defined_by(&chooser, plain_type(&chooser, i));
    if (!chooser.applicable.count)
        add_own(&chooser);
    VECTOR_EACH (candidate, &chooser.applicable) {
        bool is_best = true;
        VECTOR_EACH (other, &chooser.applicable)
            is_best = is_best && (other == candidate || is_better(&chooser, candidate, other));
        if (is_best) {
            *chosen = *candidate;
            return FIT_ONE;
        }
    }
    return chooser.applicable.count ? FIT_AMBIGUOUS : FIT_NONE;
}

Fit operator_choose(Session *session, Operator operation, Value *operands, Operation *chosen)
{
    Fit fit = choose(session, operation, operands, chosen);
    if (fit)
        return fit;
    for (uint32_t i = 0; i < operator_arity(operation); i++)
        operands[i] = value_as_it_is(session, &operands[i]);
    return choose(session, operation, operands, chosen);
}
