/* The expressions that change a variable: `=`, `+=` and the like, `++` and `--`. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/pending.h"
#include "debug/expressions/user_conversion.h"
#include "debug/values/access.h"

bool value_store(const Context *context, const Value *target, const Value *source, Error *error)
{
    if (context->only_types)
        return emit_store(context, target, source, error);
    if (!target->binding || target->variable || target->setter)
        return value_assign(context, target, source, error);
    Value *held = &target->binding->value;
    *held = *source;
    held->variable = NULL;
    held->setter = NULL;
    held->is_constant = false;
    return true;
}

bool apply_assignment(Evaluator *evaluator, const Value *target, Value *value, bool is_cast)
{
    const Type *type = value_static_type(target);
    if ((type && !(is_cast ? value_cast : value_convert)(evaluator->context, value, type,
                                                         evaluator->error)) ||
        (value->pending && !pending_settle(evaluator->context, value, evaluator->error)) ||
        (target->binding && !copy_struct(evaluator, value)) ||
        !value_store(evaluator->context, target, value, evaluator->error))
        return false;
    value->is_constant = false;
    return true;
}

/* After `?.` has met a null, nothing is assigned. */
bool target_of(Evaluator *evaluator, const Node *node, bool is_read, Meaning *target)
{
    while (node->kind == NODE_GROUP)
        node = node->left;
    const Node *inner = node->kind == NODE_CHAIN ? node->left : node;
    Evaluator setting = *evaluator;
    setting.target = inner;
    setting.reads_target = is_read;
    setting.skip_label = inner == node ? evaluator->skip_label : NULL;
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
    if (*name && (target->variable || target->operand) && !type_keyword(value_static_type(target)))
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
    if (!keep_until(evaluator, node->right, &before) ||
        !argument_of(evaluator, node->right, &right))
        return false;
    if (find_in_place(evaluator, node->operation, &target->value, &arguments, &choice))
        return change_in_place(evaluator, node, &choice, target, &arguments, result);
    return apply_binary(evaluator, node, (Value[]){before, right}, result) &&
           apply_assignment(
               evaluator, &target->value, result,
               is_cast_back(evaluator->session, node->operation, &target->value, &right));
}

static bool assign_if_null(Evaluator *evaluator, const Node *node, const Value *target,
                           Value *result)
{
    const Context *context = evaluator->context;
    Value present = value_is_present(context, target), value;
    Fork fork;
    *result = join_begin(context, value_static_type(target));
    join_put(context, result, *target);
    if (!fork_if(context, &present, false, &fork))
        return true;
    if (!argument_of(evaluator, node->right, &value) ||
        !apply_assignment(evaluator, target, &value, false))
        return false;
    join_put(context, result, value);
    fork_end(context, &fork);
    return true;
}

/* In compiled code, `?.` has to jump over the whole assignment. */
static const Node *chain_around(Evaluator *evaluator, const Node *assignment)
{
    Node *inner = node_make(evaluator, NODE_ASSIGN, assignment, NULL);
    *inner = *assignment;
    inner->left = assignment->left->left;
    return node_make(evaluator, NODE_CHAIN, assignment, inner);
}

bool meaning_of_assign(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning target;
    Value *value = &meaning->value;
    meaning->is_copy = true;
    if (node->left->kind == NODE_CHAIN && evaluator->context->emitter)
        return meaning_of_chain(evaluator, chain_around(evaluator, node), meaning);
    if (node->left->kind == NODE_TUPLE && !node->operation)
        return operand_of(evaluator, node->right, value) && copy_struct(evaluator, value) &&
               assign_parts(evaluator, node->left, value);
    if (node->left->kind == NODE_NAME && span_is(node->left->name, "_") && !node->operation &&
        !scope_find_variable(evaluator->scope, node->left->name, value))
        return value_of(evaluator, node->right, value);
    if (!target_of(evaluator, node->left, node->operation, &target))
        return false;
    bool coalesces = node->operation == OPERATOR_COALESCE;
    if (target.kind == MEANS_SKIPPED)
        *value = (Value){.kind = VALUE_NULL};
    else if (coalesces)
        return assign_if_null(evaluator, node, &target.value, value);
    else if (node->operation)
        return assign_compound(evaluator, node, &target, value);
    else
        return argument_of(evaluator, node->right, value) &&
               apply_assignment(evaluator, &target.value, value, false);
    return true;
}

static bool step(Evaluator *evaluator, const Node *node, const Value *value, Value *result)
{
    Operator operation = node->operation;
    const Type *type = type_without_nullable(value->type ? value->type : value->declared);
    if (!type || !(numeric_element(evaluator->session, type) || type->element == ELEMENT_POINTER))
        return apply_operator(evaluator, operation, (Value[]){*value}, result);
    Value one = value_scalar(ELEMENT_I4, 1);
    one.is_constant = true;
    Node *sum = node_make(evaluator, NODE_BINARY, node, NULL);
    sum->operation = operation == OPERATOR_INCREMENT ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    return apply_binary(evaluator, sum, (Value[]){*value, one}, result);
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
    if (target.kind == MEANS_SKIPPED) {
        meaning->value = (Value){.kind = VALUE_NULL};
        return true;
    }
    if (node->kind == NODE_PREFIX &&
        find_in_place(evaluator, node->operation, &before, &(Arguments){0}, &choice))
        return change_in_place(evaluator, node, &choice, &target, &(Arguments){0}, &meaning->value);
    if (!keep_until(evaluator, node, &before) || !step(evaluator, node, &before, &after) ||
        !apply_assignment(evaluator, &target.value, &after, true))
        return false;
    meaning->value = node->kind == NODE_PREFIX ? after : before;
    meaning->value.variable = NULL;
    meaning->value.setter = NULL;
    return true;
}
