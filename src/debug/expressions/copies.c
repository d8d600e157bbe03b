/* A value is read through its variable whenever it is used. C# reads it once, so a value must be
 * held or copied where the rest of the expression could change the variable. */
#include "debug/expressions/meaning.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"

static bool parts_may_change(const Node *node)
{
    LIST_EACH (item, &node->list)
        if (node_may_change(item))
            return true;
    return node_may_change(node->left) || node_may_change(node->right) ||
           node_may_change(node->third);
}

bool node_may_change(const Node *node)
{
    return node &&
           (node->kind == NODE_CALL || node->kind == NODE_NEW || node->kind == NODE_ASSIGN ||
            node->kind == NODE_PREFIX || node->kind == NODE_POSTFIX || node->kind == NODE_WITH ||
            node->kind == NODE_DECLARATION || parts_may_change(node));
}

/* A call at the root has been given all its values before it runs. */
bool tree_changes_midway(const Node *root)
{
    return root->kind == NODE_CALL ? parts_may_change(root) : node_may_change(root);
}

typedef bool NodeTest(const Node *node, const void *context);

static bool any_node(const Node *node, NodeTest *test, const void *context)
{
    if (!node)
        return false;
    LIST_EACH (item, &node->list)
        if (any_node(item, test, context))
            return true;
    return test(node, context) || any_node(node->left, test, context) ||
           any_node(node->right, test, context) || any_node(node->third, test, context);
}

typedef struct Watched {
    Span name;
    bool is_struct;
} Watched;

static bool is_within(const Node *target, const Watched *variable)
{
    if (target->kind == NODE_TUPLE)
        LIST_EACH (part, &target->list)
            if (is_within(part, variable))
                return true;
    bool is_part =
        variable->is_struct && (target->kind == NODE_MEMBER || target->kind == NODE_INDEX);
    return target->kind == NODE_GROUP || is_part
               ? is_within(target->left, variable)
               : target->kind == NODE_NAME && span_equal(target->name, variable->name);
}

static bool changes_variable(const Node *node, const void *context)
{
    const Watched *variable = context;
    bool assigns = node->kind == NODE_ASSIGN || node->kind == NODE_PREFIX ||
                   node->kind == NODE_POSTFIX || (node->kind == NODE_CALL && variable->is_struct);
    return (assigns && is_within(node->left, variable)) ||
           (node->passing == PASSING_REF && is_within(node, variable));
}

bool tree_may_change_variable(const Node *root, Span name, bool is_struct)
{
    return any_node(root, changes_variable, &(Watched){name, is_struct});
}

static bool declares(const Node *node, const void *context)
{
    (void)context;
    return node->name.size && (node->kind == NODE_DECLARATION ||
                               (node->kind >= NODE_VAR_PATTERN && node->kind <= NODE_LIST_PATTERN));
}

bool tree_declares(const Node *root)
{
    return any_node(root, declares, NULL);
}

static bool is_more_than_arithmetic(const Node *node, const void *context)
{
    (void)context;
    return node->kind != NODE_LITERAL && node->kind != NODE_NAME && node->kind != NODE_MEMBER &&
           node->kind != NODE_GROUP && node->kind != NODE_UNARY && node->kind != NODE_BINARY &&
           node->kind != NODE_LOGICAL;
}

bool tree_may_need_compiling(const Node *root)
{
    return any_node(root, is_more_than_arithmetic, NULL);
}

void hold_object(const Evaluator *evaluator, Value *value)
{
    if (!evaluator->holds_objects || evaluator->context->calls != CALLS_ASKED ||
        value->kind <= VALUE_NULL || type_is_value(value_static_type(value)) ||
        !target_value_is_reference(value->handle))
        return;
    TargetValue *held =
        target_object_at(evaluator->session->target, target_value_address(value->handle));
    value->handle = held ? held : value->handle;
}

static bool is_struct_in_process(const Evaluator *evaluator, const Value *value)
{
    return evaluator->context->calls == CALLS_ASKED && value->kind == VALUE_OBJECT &&
           value->handle && type_is_value(value->type) &&
           !type_is_by_ref_like(evaluator->session, value->type);
}

bool copy_struct(Evaluator *evaluator, Value *value)
{
    if (!is_struct_in_process(evaluator, value) || !type_is_value(value_static_type(value)))
        return true;
    Value copy;
    if (!value_new_blank(evaluator->context, value->type, &copy, evaluator->error) ||
        !target_value_copy(copy.handle, value->handle, evaluator->error))
        return false;
    value->handle = copy.handle;
    return true;
}

bool keep_until(Evaluator *evaluator, const Node *later, Value *value)
{
    if (!is_struct_in_process(evaluator, value) || !type_is_value(value_static_type(value)))
        return true;
    while (later && !node_may_change(later))
        later = later->next;
    return !later || copy_struct(evaluator, value);
}

bool protect_original(Evaluator *evaluator, Meaning *receiver)
{
    if (!receiver->is_copy || !is_struct_in_process(evaluator, &receiver->value) ||
        !type_is_value(value_static_type(&receiver->value)))
        return true;
    Definition type = type_definition(evaluator->session, receiver->value.type);
    receiver->value.variable = NULL;
    return (type.row &&
            metadata_find_attribute(type.metadata, definition_token(type),
                                    "System.Runtime.CompilerServices", "IsReadOnlyAttribute")) ||
           copy_struct(evaluator, &receiver->value);
}
