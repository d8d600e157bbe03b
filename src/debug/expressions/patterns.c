/* Testing what a value is: `is` with its patterns, and `as`. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"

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
    bool is_boxed = !type_is_value(value_static_type(value)) || value_static_type(value)->parameter;
    if (value->kind != constant->kind || (is_boxed && !type_equal(value->type, constant->type)))
        return false;
    if (value->kind == VALUE_NULL)
        return true;
    Value actual = value_as_it_is(context->session, value);
    if (is_nan(context, constant))
        return is_nan(context, &actual);
    return operate_binary(context, comparison, actual, *constant, &holds, &ignored) && holds.bits;
}

/* What follows an `and` takes the value for the type that it has just matched. */
static bool match_simple(Evaluator *evaluator, const Node *pattern, Value *value, bool *matches)
{
    Meaning operand;
    if (pattern->operation == OPERATOR_EQUAL &&
        meaning_as_type(evaluator, pattern->left, &operand) && operand.kind == MEANS_TYPE) {
        *matches = value_is_instance(evaluator->session, value, operand.type);
        value->declared = *matches ? operand.type : value->declared;
        return true;
    }
    if (!operand_of(evaluator, pattern->left, &operand.value))
        return false;
    *matches = compares(evaluator->context, pattern->operation, value, &operand.value);
    if (*matches && value->kind != VALUE_NULL)
        value->declared = type_equal(value->type, operand.value.type) ? NULL : value->declared;
    return true;
}

static bool match(Evaluator *evaluator, const Node *pattern, Value *value, bool *matches)
{
    Operator operation = pattern->operation;
    if (operator_compares(operation))
        return match_simple(evaluator, pattern, value, matches);
    Value whole = *value;
    if (!match(evaluator, pattern->left, value, matches))
        return false;
    if (operation != OPERATOR_AND_ALSO)
        *value = whole;
    if (operation == OPERATOR_NOT)
        *matches = !*matches;
    return operation == OPERATOR_NOT || *matches == (operation == OPERATOR_OR_ELSE) ||
           match(evaluator, pattern->right, operation == OPERATOR_AND_ALSO ? value : &whole,
                 matches);
}

bool meaning_of_is(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value value;
    bool matches;
    if (evaluator->context->only_types) {
        meaning->value = value_sketched(type_primitive(ELEMENT_BOOLEAN));
        return true;
    }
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
    if (!value_is_instance(evaluator->session, &meaning->value, type))
        meaning->value = (Value){.kind = VALUE_NULL};
    meaning->value.declared = type;
    meaning->value.variable = NULL;
    meaning->value.setter = NULL;
    meaning->is_copy = true;
    return true;
}
