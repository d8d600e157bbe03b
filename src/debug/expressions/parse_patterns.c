/* Patterns: types, constants and comparisons, joined by `not`, `and` and `or`. */
#include "debug/expressions/parser.h"

static Node *parse_constant(ExpressionParser *parser)
{
    return rule_binary(parser, operator_infos[OPERATOR_SHIFT_LEFT].precedence);
}

/* A name may be a type or a constant, which only the program can tell. */
static Node *parse_type_or_constant(ExpressionParser *parser)
{
    static const char *const constants[] = {"null", "true", "false", "nameof", "sizeof"};
    Span word = scan_peek_name(parser);
    bool is_constant = !word.size;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        is_constant |= span_is(word, constants[i]);
    return is_constant ? parse_constant(parser) : rule_type(parser, false);
}

static bool sees_cast(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    scan_take(&probe, "(");
    rule_type(&probe, true);
    return scan_take(&probe, ")") && (literal_starts(probe.rest) || scan_sees(&probe, "-"));
}

static void refuse_unsupported(ExpressionParser *parser, bool is_after_type)
{
    if (scan_sees(parser, "{"))
        scan_refuse(parser, "property patterns");
    else if (scan_sees(parser, "["))
        scan_refuse(parser, "list patterns");
    else if (is_after_type && scan_sees(parser, "("))
        scan_refuse(parser, "positional patterns");
    else if (is_after_type && scan_sees_identifier(parser))
        scan_refuse(parser, "declaration patterns");
}

static Node *parse_simple_pattern(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_PATTERN, NULL);
    refuse_unsupported(parser, false);
    if (scan_take_word(parser, "not")) {
        node->operation = OPERATOR_NOT;
        node->left = parse_simple_pattern(parser);
    } else if (scan_sees(parser, "<") || scan_sees(parser, ">")) {
        node->operation = scan_take_operator(parser, operator_infos[OPERATOR_LESS].precedence);
        if (!operator_compares(node->operation))
            scan_fail(parser, "a pattern");
        node->left = parse_constant(parser);
    } else if (scan_sees(parser, "(") && !sees_cast(parser)) {
        scan_take(parser, "(");
        node = rule_pattern(parser);
        if (scan_sees(parser, ","))
            scan_refuse(parser, "positional patterns");
        scan_expect(parser, ")");
    } else {
        node->operation = OPERATOR_EQUAL;
        node->left = parse_type_or_constant(parser);
    }
    refuse_unsupported(parser, true);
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
