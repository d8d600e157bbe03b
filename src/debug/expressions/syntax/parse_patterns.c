/* Patterns, and the `switch` expression. */
#include "debug/expressions/syntax/parser.h"

static Node *parse_constant(ExpressionParser *parser)
{
    return rule_binary(parser, operator_infos[OPERATOR_SHIFT_LEFT].precedence);
}

/* A name may be a type or a constant, which only the program can tell. An operator after it
 * settles that. */
static Node *parse_type_or_constant(ExpressionParser *parser)
{
    static const char *const constants[] = {"null", "true", "false", "nameof", "sizeof", "default"};
    Span word = scan_peek_name(parser);
    bool is_constant = !word.size;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        is_constant |= span_is(word, constants[i]);
    ExpressionParser before = *parser;
    Node *type = is_constant ? NULL : rule_type(parser, false);
    is_constant |= parser->rest.size && strchr("+-*/%", parser->rest.data[0]);
    return scan_take_back_unless(parser, &before, !is_constant) && type ? type
                                                                        : parse_constant(parser);
}

static bool sees_cast(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    scan_take(&probe, "(");
    rule_type(&probe, true);
    return scan_take(&probe, ")") &&
           (scan_sees_identifier(&probe) || literal_starts(probe.rest) || scan_sees(&probe, "-"));
}

static Span take_designation(ExpressionParser *parser)
{
    Span name = scan_sees_identifier(parser) ? scan_take_identifier(parser) : (Span){0};
    return span_is(name, "_") ? (Span){0} : name;
}

static bool sees_label(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    while (scan_sees_identifier(&probe) && scan_take_identifier(&probe).size &&
           scan_take(&probe, "."))
        continue;
    return probe.rest.data != parser->rest.data && scan_sees(&probe, ":") &&
           !scan_sees(&probe, "::");
}

/* `A.B: p` is short for `A: { B: p }`. */
static Node *parse_subpattern(ExpressionParser *parser)
{
    Span label = sees_label(parser) ? scan_take_identifier(parser) : (Span){0};
    Node *pattern;
    if (label.size && scan_take(parser, ".")) {
        pattern = node_begin(parser, NODE_SHAPE_PATTERN, NULL);
        Node *properties = node_begin(parser, NODE_INITIALISER, NULL);
        Node *inner = parse_subpattern(parser);
        LIST_APPEND(&properties->list, inner);
        pattern->third = properties;
    } else {
        if (label.size)
            scan_expect(parser, ":");
        pattern = rule_pattern(parser);
    }
    pattern->label = label;
    return pattern;
}

static Node *parse_list_item(ExpressionParser *parser)
{
    if (!scan_sees(parser, ".."))
        return rule_pattern(parser);
    Node *slice = node_begin(parser, NODE_SLICE_PATTERN, NULL);
    scan_take(parser, "..");
    slice->left = scan_sees(parser, ",") || scan_sees(parser, "]") ? NULL : rule_pattern(parser);
    return node_end(parser, slice);
}

/* `var (a, b)` is short for `(var a, var b)`. */
static Node *parse_var(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_VAR_PATTERN, NULL);
    if (scan_sees(parser, "(")) {
        node->kind = NODE_SHAPE_PATTERN;
        node->right = rule_items(parser, NODE_TUPLE, parse_var, "()");
    } else {
        if (!scan_sees_identifier(parser))
            scan_fail(parser, "a name");
        node->name = take_designation(parser);
    }
    return node_end(parser, node);
}

/* What may follow a type, or stand without one. Parentheses around one pattern merely group it. */
static Node *parse_shape(ExpressionParser *parser, Node *node)
{
    Node *positions =
        scan_sees(parser, "(") ? rule_items(parser, NODE_TUPLE, parse_subpattern, "()") : NULL;
    if (positions && !node->left && positions->list.count == 1 &&
        !positions->list.first->label.size)
        return positions->list.first;
    node->right = positions;
    if (scan_sees(parser, "{"))
        node->third = rule_items(parser, NODE_INITIALISER, parse_subpattern, "{}");
    node->kind = node->right || node->third || scan_sees_identifier(parser) ? NODE_SHAPE_PATTERN
                                                                            : node->kind;
    node->name = take_designation(parser);
    return node_end(parser, node);
}

static Node *parse_simple_pattern(ExpressionParser *parser)
{
    if (scan_take_word(parser, "var") || span_is(scan_peek_name(parser), "_"))
        return parse_var(parser);
    if (scan_sees(parser, "[")) {
        Node *list = rule_items(parser, NODE_LIST_PATTERN, parse_list_item, "[]");
        list->name = take_designation(parser);
        return list;
    }
    Node *node = node_begin(parser, NODE_PATTERN, NULL);
    if (scan_take_word(parser, "not")) {
        node->operation = OPERATOR_NOT;
        node->left = parse_simple_pattern(parser);
    } else if (scan_sees(parser, "<") || scan_sees(parser, ">")) {
        node->operation = scan_take_operator(parser, operator_infos[OPERATOR_LESS].precedence);
        if (!operator_compares(node->operation))
            scan_fail(parser, "a pattern");
        node->left = parse_constant(parser);
    } else {
        node->operation = OPERATOR_EQUAL;
        if (!scan_sees(parser, "{") && (!scan_sees(parser, "(") || sees_cast(parser)))
            node->left = parse_type_or_constant(parser);
        return parse_shape(parser, node);
    }
    return node_end(parser, node);
}

static Node *parse_joined(ExpressionParser *parser, const char *word, Operator operation,
                          Node *(*parse_part)(ExpressionParser *))
{
    Node *left = parse_part(parser);
    while (scan_take_word(parser, word)) {
        left = node_begin(parser, NODE_PATTERN, left);
        left->operation = operation;
        left->right = parse_part(parser);
        node_end(parser, left);
    }
    return left;
}

static Node *parse_conjunction(ExpressionParser *parser)
{
    return parse_joined(parser, "and", OPERATOR_AND_ALSO, parse_simple_pattern);
}

Node *rule_pattern(ExpressionParser *parser)
{
    return parse_joined(parser, "or", OPERATOR_OR_ELSE, parse_conjunction);
}

static Node *parse_arm(ExpressionParser *parser)
{
    Node *arm = node_begin(parser, NODE_ARM, rule_pattern(parser));
    if (scan_take_word(parser, "when"))
        arm->right = rule_binary(parser, 1);
    scan_expect(parser, "=>");
    arm->third = rule_expression(parser);
    return node_end(parser, arm);
}

Node *rule_switch(ExpressionParser *parser, const Node *subject)
{
    Node *node = node_begin(parser, NODE_SWITCH, subject);
    node->list = rule_items(parser, NODE_INITIALISER, parse_arm, "{}")->list;
    return node_end(parser, node);
}
