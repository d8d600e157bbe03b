/* Nodes for the steps that C# defines in terms of others, such as the calls in an initialiser. */
#include "debug/expressions/meaning.h"
#include "debug/session/session_private.h"

Node *node_make(Evaluator *evaluator, NodeKind kind, const Node *origin, const Node *left)
{
    Node *node = ARENA_NEW(&evaluator->session->arena, Node, 1);
    *node = (Node){kind, origin->text, .left = left};
    return node;
}

Node *node_of_value(Evaluator *evaluator, const Node *origin, const Value *value)
{
    Node *node = node_make(evaluator, NODE_LITERAL, origin, NULL);
    node->literal = *value;
    return node;
}

Node *node_of_type(Evaluator *evaluator, const Node *origin, const Type *type)
{
    Node *node = node_make(evaluator, NODE_KNOWN_TYPE, origin, NULL);
    node->literal.declared = type;
    return node;
}

Node *node_of_member(Evaluator *evaluator, const Node *owner, Span name)
{
    Node *node = node_make(evaluator, NODE_MEMBER, owner, owner);
    node->name = name;
    return node;
}

Node *node_with_item(Evaluator *evaluator, Node *node, const Node *item)
{
    Node *copy = ARENA_NEW(&evaluator->session->arena, Node, 1);
    *copy = *item;
    copy->next = NULL;
    LIST_APPEND(&node->list, copy);
    return node;
}

bool get_member_of(Evaluator *evaluator, const Node *owner, const char *name, Value *result)
{
    return value_of(evaluator, node_of_member(evaluator, owner, span_of(name)), result);
}

bool call_member_of(Evaluator *evaluator, const Node *owner, const char *name,
                    const Value *arguments, uint32_t count, Value *result)
{
    Node *call = name ? node_make(evaluator, NODE_CALL, owner,
                                  node_of_member(evaluator, owner, span_of(name)))
                      : node_make(evaluator, NODE_NEW, owner, owner);
    for (uint32_t i = 0; i < count; i++)
        node_with_item(evaluator, call, node_of_value(evaluator, owner, &arguments[i]));
    return value_of(evaluator, call, result);
}
