/* The expressions that change a variable: `=`, `+=` and the like, `++` and `--`. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/values/access.h"

/* `small += 1` casts its result back, as it does in C#. */
bool apply_assignment(Evaluator *evaluator, const Value *target, Value *value, bool is_cast)
{
    const Type *type = value_static_type(target);
    return (!type ||
            (is_cast ? apply_cast(evaluator, value, type)
                     : value_convert(evaluator->context, value, type, evaluator->error))) &&
           value_assign(evaluator->context, target, value, evaluator->error);
}

bool meaning_of_assign(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Evaluator setting = *evaluator;
    setting.target = node->operation ? NULL : node->left;
    Value target, *value = &meaning->value;
    return value_of(&setting, node->left, &target) &&
           (node->operation ? apply_binary(evaluator, node, target, value)
                            : operand_of(evaluator, node->right, value)) &&
           apply_assignment(evaluator, &target, value, node->operation);
}

static bool step(Evaluator *evaluator, Operator operation, const Value *value, Value *result)
{
    if (value->kind != VALUE_SCALAR)
        return operate_unary(evaluator->context, operation, *value, result, evaluator->error);
    Value one = value_scalar(ELEMENT_I4, 1);
    one.is_constant = true;
    return apply_operator(evaluator,
                          operation == OPERATOR_INCREMENT ? OPERATOR_ADD : OPERATOR_SUBTRACT, value,
                          &one, result);
}

/* An object is read through its variable, so it takes a copy to outlast a change of that. */
static bool detach(const Context *context, Value *value, Error *error)
{
    Value array;
    value->variable = NULL;
    value->setter = NULL;
    if (value->kind != VALUE_OBJECT)
        return true;
    if (!array_of_values(context, value->type, value, 1, &array, error))
        return false;
    value->handle = value_element(context->session, &array, 0).handle;
    return true;
}

bool meaning_of_step(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value target, after;
    if (!operand_of(evaluator, node->left, &target))
        return false;
    Value before = target;
    if (!detach(evaluator->context, &before, evaluator->error) ||
        !step(evaluator, node->operation, &before, &after) ||
        !apply_assignment(evaluator, &target, &after, true))
        return false;
    meaning->value = node->kind == NODE_PREFIX ? after : before;
    return true;
}
