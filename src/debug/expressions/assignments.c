/* The expressions that change a variable: `=`, `+=` and the like, `++` and `--`. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/user_conversion.h"
#include "debug/values/access.h"

bool apply_assignment(Evaluator *evaluator, const Value *target, Value *value, bool is_cast)
{
    const Type *type = value_static_type(target);
    if ((type && !(is_cast ? value_cast : value_convert)(evaluator->context, value, type,
                                                         evaluator->error)) ||
        !value_assign(evaluator->context, target, value, evaluator->error))
        return false;
    value->is_constant = false;
    return true;
}

/* After `?.` has met a null, nothing is assigned. */
static bool target_of(Evaluator *evaluator, const Node *node, bool is_read, Meaning *target)
{
    while (node->kind == NODE_GROUP)
        node = node->left;
    const Node *inner = node->kind == NODE_CHAIN ? node->left : node;
    Evaluator setting = *evaluator;
    setting.target = inner;
    setting.reads_target = is_read;
    if (!meaning_of(&setting, inner, target))
        return false;
    if (target->kind != MEANS_VALUE)
        return target->kind == MEANS_SKIPPED || value_of(evaluator, inner, &target->value);
    return !is_read || target->value.kind >= VALUE_NULL || check_owner(evaluator, inner, target);
}

/* Finds an operator such as `void operator +=(int)`, which changes a variable's value in place. */
static bool find_in_place(Evaluator *evaluator, Operator operation, const Value *target,
                          const Arguments *arguments, Choice *choice)
{
    CLEANUP(vector_deinit) Members methods = {0};
    const char *name = operator_infos[operation].method_in_place;
    if (*name && target->variable && !type_keyword(value_static_type(target)))
        members_all(evaluator->session, value_static_type(target), MEMBER_METHOD, span_of(name),
                    &methods);
    if (overload_choose_as_declared(evaluator->session, &methods, arguments, choice) != FIT_ONE)
        return false;
    choice->method = operator_in_context(evaluator->context, &choice->method);
    return true;
}

static bool change_in_place(Evaluator *evaluator, const Node *node, const Choice *choice,
                            const Meaning *target, const Arguments *arguments, Value *result)
{
    if (!check_owner(evaluator, node->left, target) ||
        !overload_call(evaluator->context, choice, &target->value, arguments, result,
                       evaluator->error))
        return false;
    *result = target->value;
    return true;
}

/* `small += 1` casts its result back, but `small += large` is refused. */
static bool is_cast_back(Session *session, Operator operation, const Value *target,
                         const Value *right)
{
    const Type *type = value_static_type(target);
    return type && type_keyword(type_without_nullable(type)) &&
           (operator_shifts(operation) || value_converts(session, right, type));
}

static bool assign_compound(Evaluator *evaluator, const Node *node, const Meaning *target,
                            Value *result)
{
    Value before = target->value, right;
    Arguments arguments = {&right, .count = 1};
    Choice choice;
    if (!keep_until(evaluator, node->right, &before) || !operand_of(evaluator, node->right, &right))
        return false;
    if (find_in_place(evaluator, node->operation, &target->value, &arguments, &choice))
        return change_in_place(evaluator, node, &choice, target, &arguments, result);
    return operate_binary(evaluator->context, node->operation, before, right, result,
                          evaluator->error) &&
           apply_assignment(
               evaluator, &target->value, result,
               is_cast_back(evaluator->session, node->operation, &target->value, &right));
}

bool meaning_of_assign(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning target;
    Value *value = &meaning->value;
    meaning->is_copy = true;
    if (!target_of(evaluator, node->left, node->operation, &target))
        return false;
    bool coalesces = node->operation == OPERATOR_COALESCE;
    if (target.kind == MEANS_SKIPPED)
        *value = (Value){.kind = VALUE_NULL};
    else if (evaluator->context->only_types)
        *value = value_sketched(value_static_type(&target.value));
    else if (coalesces && target.value.kind != VALUE_NULL)
        *value = target.value;
    else if (node->operation && !coalesces)
        return assign_compound(evaluator, node, &target, value);
    else
        return operand_of(evaluator, node->right, value) &&
               apply_assignment(evaluator, &target.value, value, false);
    return true;
}

static bool step(Evaluator *evaluator, Operator operation, const Value *value, Value *result)
{
    const Type *type = type_without_nullable(value->type ? value->type : value->declared);
    if (!type || !(element_is_number(type->element) || type_enum_element(evaluator->session, type)))
        return operate_unary(evaluator->context, operation, *value, result, evaluator->error);
    Value one = value_scalar(ELEMENT_I4, 1);
    one.is_constant = true;
    return operate_binary(evaluator->context,
                          operation == OPERATOR_INCREMENT ? OPERATOR_ADD : OPERATOR_SUBTRACT,
                          *value, one, result, evaluator->error);
}

bool meaning_of_step(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning target;
    Value after;
    Choice choice;
    meaning->is_copy = true;
    if (!target_of(evaluator, node->left, true, &target))
        return false;
    Value before = target.value;
    if (target.kind == MEANS_SKIPPED || evaluator->context->only_types) {
        meaning->value = target.kind == MEANS_SKIPPED ? (Value){.kind = VALUE_NULL}
                                                      : value_sketched(value_static_type(&before));
        return true;
    }
    if (node->kind == NODE_PREFIX &&
        find_in_place(evaluator, node->operation, &before, &(Arguments){0}, &choice))
        return change_in_place(evaluator, node, &choice, &target, &(Arguments){0}, &meaning->value);
    if (!keep_until(evaluator, node, &before) ||
        !step(evaluator, node->operation, &before, &after) ||
        !apply_assignment(evaluator, &target.value, &after, true))
        return false;
    meaning->value = node->kind == NODE_PREFIX ? after : before;
    meaning->value.variable = NULL;
    meaning->value.setter = NULL;
    return true;
}
