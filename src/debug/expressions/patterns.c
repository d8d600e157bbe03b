/* Testing what a value is: `is` with its patterns, and `as`. */
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"

static bool is_instance(Session *session, const Value *value, const Type *type)
{
    return type_is_a(session, value->type, type_without_nullable(type));
}

/* Only NaN differs from itself, and as a pattern it matches itself all the same. */
static bool is_nan(const Context *context, const Value *value)
{
    Value differs;
    Error ignored;
    return value->kind == VALUE_SCALAR &&
           operate_binary(context, OPERATOR_NOT_EQUAL, *value, *value, &differs, &ignored) &&
           differs.bits;
}

/* A constant of another type does not match, and is no error. A number converts to the type of a
 * variable, but not to that of what is in a box. */
static bool compares(const Context *context, Operator comparison, const Value *value,
                     const Value *constant)
{
    Value holds;
    Error ignored;
    bool is_boxed = !type_is_value(value_static_type(value));
    if (value->kind != constant->kind || (is_boxed && !type_equal(value->type, constant->type)))
        return false;
    if (is_nan(context, constant))
        return is_nan(context, value);
    return operate_binary(context, comparison, *value, *constant, &holds, &ignored) && holds.bits;
}

static bool match_simple(Evaluator *evaluator, const Node *pattern, const Value *value,
                         bool *matches)
{
    Meaning operand;
    if (pattern->operation == OPERATOR_EQUAL &&
        meaning_as_type(evaluator, pattern->left, &operand) && operand.kind == MEANS_TYPE) {
        *matches = is_instance(evaluator->session, value, operand.type);
        return true;
    }
    if (!operand_of(evaluator, pattern->left, &operand.value))
        return false;
    *matches = compares(evaluator->context, pattern->operation, value, &operand.value);
    return true;
}

static bool match(Evaluator *evaluator, const Node *pattern, const Value *value, bool *matches)
{
    Operator operation = pattern->operation;
    if (operator_compares(operation))
        return match_simple(evaluator, pattern, value, matches);
    if (!match(evaluator, pattern->left, value, matches))
        return false;
    if (operation == OPERATOR_NOT)
        *matches = !*matches;
    return operation == OPERATOR_NOT || *matches == (operation == OPERATOR_OR_ELSE) ||
           match(evaluator, pattern->right, value, matches);
}

bool meaning_of_is(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value value;
    bool matches;
    if (!operand_of(evaluator, node->left, &value) ||
        !match(evaluator, node->right, &value, &matches))
        return false;
    meaning->value = value_scalar(ELEMENT_BOOLEAN, matches);
    return true;
}

bool meaning_of_as(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    if (!type_of(evaluator, node->right, &type) ||
        !operand_of(evaluator, node->left, &meaning->value))
        return false;
    if (!is_instance(evaluator->session, &meaning->value, type))
        meaning->value = (Value){.kind = VALUE_NULL};
    meaning->value.declared = type;
    meaning->value.variable = NULL;
    return true;
}
