/* `new` in its forms, initialisers, `stackalloc` and collection expressions. */
#include "debug/expressions/syntax/parser.h"

static bool sees_named_entry(const ExpressionParser *parser)
{
    Span name = scan_peek_name(parser), after = span_trim(span_skip(parser->rest, name.size));
    return name.size && span_at(after, 0) == '=' && span_at(after, 1) != '=' &&
           span_at(after, 1) != '>';
}

/* An entry's brackets are told from a collection expression by the `=` that follows. */
static Node *parse_entry_head(ExpressionParser *parser)
{
    ExpressionParser before = *parser;
    Node *entry = node_begin(parser, NODE_ENTRY, NULL);
    if (sees_named_entry(parser))
        entry->name = scan_take_identifier(parser);
    else if (scan_take(parser, "["))
        rule_list(parser, entry, "]");
    node_end(parser, entry);
    bool is_entry = (entry->name.size || entry->list.count) && !scan_sees(parser, "==") &&
                    scan_take(parser, "=");
    return scan_take_back_unless(parser, &before, is_entry) ? entry : NULL;
}

static Node *parse_value_or_initialiser(ExpressionParser *parser)
{
    return scan_sees(parser, "{") ? rule_initialiser(parser) : rule_expression(parser);
}

static Node *parse_initialiser_item(ExpressionParser *parser)
{
    Node *entry =
        sees_named_entry(parser) || scan_sees(parser, "[") ? parse_entry_head(parser) : NULL;
    Node *value = parse_value_or_initialiser(parser);
    if (entry)
        entry->right = value;
    return entry ? entry : value;
}

Node *rule_initialiser(ExpressionParser *parser)
{
    return rule_items(parser, NODE_INITIALISER, parse_initialiser_item, "{}");
}

static Node *parse_collection_item(ExpressionParser *parser)
{
    if (!scan_sees(parser, ".."))
        return rule_expression(parser);
    Node *spread = node_begin(parser, NODE_RANGE, NULL);
    scan_take(parser, "..");
    spread->right = rule_expression(parser);
    return node_end(parser, spread);
}

Node *rule_collection(ExpressionParser *parser)
{
    return rule_items(parser, NODE_COLLECTION, parse_collection_item, "[]");
}

/* A member without a name of its own is named after the variable or member that gives it. */
static Node *parse_anonymous_member(ExpressionParser *parser)
{
    Span label = sees_named_entry(parser) ? scan_take_identifier(parser) : (Span){0};
    if (label.size)
        scan_take(parser, "=");
    Node *value = rule_expression(parser);
    const Node *named = value->kind == NODE_CHAIN ? value->left : value;
    value->label = label.size                                               ? label
                   : named->kind == NODE_NAME || named->kind == NODE_MEMBER ? named->name
                                                                            : (Span){0};
    if (!value->label.size)
        scan_fail(parser, "a name for that member");
    return value;
}

/* After the opening bracket. Further brackets belong to the type of the elements. */
static void parse_array(ExpressionParser *parser, Node *node)
{
    if (scan_sees(parser, "]") || scan_sees(parser, ",")) {
        for (node->rank = 1; node->rank < MOST_DIMENSIONS && scan_take(parser, ",");)
            node->rank++;
        scan_expect(parser, "]");
    } else {
        node->rank = rule_list(parser, node, "]")->list.count;
    }
    if (node->rank > MOST_DIMENSIONS)
        scan_refuse(parser, "arrays of so many dimensions");
    if (node->left)
        node->left = rule_ranks(parser, node->left);
    if (!node->list.count || !node->left || scan_sees(parser, "{"))
        node->third = rule_initialiser(parser);
}

static bool sees_target_typed(const ExpressionParser *parser)
{
    return scan_sees(parser, "(") && span_at(scan_after_brackets(parser), 0) != '[';
}

void rule_new(ExpressionParser *parser, Node *node)
{
    if (scan_sees(parser, "{")) {
        node->kind = NODE_ANONYMOUS;
        node->list = rule_items(parser, NODE_ANONYMOUS, parse_anonymous_member, "{}")->list;
        return;
    }
    if (!scan_sees(parser, "[") && !sees_target_typed(parser))
        node->left = rule_plain_type(parser, true);
    if (scan_take(parser, "[")) {
        node->kind = NODE_NEW_ARRAY;
        parse_array(parser, node);
        return;
    }
    if (scan_take(parser, "("))
        rule_list(parser, node, ")");
    else if (!scan_sees(parser, "{"))
        scan_fail(parser, "'(', '[' or '{'");
    if (scan_sees(parser, "{"))
        node->third = rule_initialiser(parser);
}

void rule_stackalloc(ExpressionParser *parser, Node *node)
{
    node->left = scan_sees(parser, "[") ? NULL : rule_plain_type(parser, true);
    scan_expect(parser, "[");
    parse_array(parser, node);
}
