/* Names with their type arguments, and the types that are built of them. */
#include "debug/expressions/syntax/parser.h"

/* Backtracks if the angle brackets are comparisons, as in `a < b, c > d`. The token after the `>`
 * decides, as it does in C#. */
static void parse_type_arguments(ExpressionParser *parser, Node *name, bool is_in_type)
{
    ExpressionParser before = *parser;
    if (!scan_take(parser, "<"))
        return;
    if (is_in_type && (scan_sees(parser, ">") || scan_sees(parser, ","))) {
        for (name->rank = 1; scan_take(parser, ",");)
            name->rank++;
        scan_expect(parser, ">");
        return;
    }
    do {
        Node *argument = rule_type(parser, true);
        LIST_APPEND(&name->list, argument);
    } while (scan_take(parser, ","));
    scan_expect(parser, ">");
    bool fits = is_in_type || !parser->rest.size || strchr("().,]}?:=!", parser->rest.data[0]);
    if (!scan_take_back_unless(parser, &before, fits))
        name->list = (__typeof__(name->list)){0};
}

Node *rule_name(ExpressionParser *parser, const Node *owner, bool is_in_type)
{
    Node *node = node_begin(parser, owner ? NODE_MEMBER : NODE_NAME, owner);
    if (!owner && scan_take_word(parser, "global"))
        scan_expect(parser, "::");
    node->name = scan_peek_name(parser);
    if (node->name.size)
        scan_advance(parser, node->name.size);
    else
        scan_fail(parser, owner || is_in_type ? "a name" : "a value");
    span_take(&node->name, SPAN("@"));
    parse_type_arguments(parser, node, is_in_type);
    return node_end(parser, node);
}

static bool sees_rank(const ExpressionParser *parser)
{
    uint8_t inside = span_at(span_trim(span_skip(parser->rest, 1)), 0);
    return scan_sees(parser, "[") && (inside == ']' || inside == ',');
}

/* The first brackets are those of the outermost array. */
Node *rule_ranks(ExpressionParser *parser, const Node *element)
{
    if (!sees_rank(parser))
        return (Node *)element;
    Node *array = node_begin(parser, NODE_ARRAY_TYPE, element);
    scan_take(parser, "[");
    for (array->rank = 1; array->rank < MOST_DIMENSIONS && scan_take(parser, ",");)
        array->rank++;
    scan_expect(parser, "]");
    array->left = rule_ranks(parser, element);
    return node_end(parser, array);
}

static Node *parse_tuple_type(ExpressionParser *parser)
{
    Node *tuple = node_begin(parser, NODE_TUPLE_TYPE, NULL);
    scan_expect(parser, "(");
    while (!parser->failed && (!tuple->list.count || scan_take(parser, ","))) {
        Node *element = rule_type(parser, true);
        if (scan_sees_identifier(parser)) {
            element->label = scan_peek_name(parser);
            scan_advance(parser, element->label.size);
        }
        LIST_APPEND(&tuple->list, element);
    }
    scan_expect(parser, tuple->list.count > 1 ? ")" : ",");
    return node_end(parser, tuple);
}

/* Any other star multiplies. */
static bool sees_star_of_type(const ExpressionParser *parser)
{
    Span rest = parser->rest;
    while (span_take(&rest, SPAN("*")))
        rest = span_trim(rest);
    return scan_sees(parser, "*") && rest.size && strchr(")[,>", span_at(rest, 0));
}

Node *rule_plain_type(ExpressionParser *parser, bool may_be_nullable)
{
    Node *type = scan_sees(parser, "(") ? parse_tuple_type(parser) : rule_name(parser, NULL, true);
    while (!scan_sees(parser, "..") && scan_take(parser, "."))
        type = rule_name(parser, type, true);
    uint8_t after = span_at(span_trim(span_skip(parser->rest, 1)), 0);
    if (scan_sees(parser, "?") && (may_be_nullable || strchr(")],?", after)) &&
        !scan_sees(parser, "??")) {
        scan_take(parser, "?");
        type = node_end(parser, node_begin(parser, NODE_NULLABLE_TYPE, type));
    }
    while (sees_star_of_type(parser) && scan_take(parser, "*"))
        type = node_end(parser, node_begin(parser, NODE_POINTER_TYPE, type));
    return type;
}

Node *rule_type(ExpressionParser *parser, bool may_be_nullable)
{
    return rule_ranks(parser, rule_plain_type(parser, may_be_nullable));
}
