/* Lambdas and anonymous methods. */
#include "debug/expressions/syntax/parser.h"

static Node *parse_parameter(ExpressionParser *parser)
{
    scan_take_word(parser, "scoped");
    Passing passing = scan_take_word(parser, "out") || scan_take_word(parser, "ref") ? PASSING_REF
                      : scan_take_word(parser, "in")                                 ? PASSING_IN
                                                     : PASSING_VALUE;
    Node *parameter;
    if (sees_declaration(parser)) {
        parameter = rule_declaration(parser);
    } else {
        parameter = node_begin(parser, NODE_DECLARATION, NULL);
        parameter->name = scan_take_identifier(parser);
    }
    parameter->passing = passing;
    return node_end(parser, parameter);
}

static bool sees_parameters(const ExpressionParser *parser)
{
    Span after = scan_sees(parser, "(") ? scan_after_brackets(parser)
                 : scan_sees_identifier(parser)
                     ? span_trim(span_skip(parser->rest, scan_peek_name(parser).size))
                     : (Span){0};
    return span_starts_with(after, SPAN("=>"));
}

/* As in `long (x) => x`. */
static bool sees_result_type(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    Error ignored;
    probe.error = &ignored;
    return scan_sees_identifier(&probe) && rule_type(&probe, true) && scan_sees(&probe, "(") &&
           sees_parameters(&probe);
}

static bool sees_anonymous_method(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    return scan_take_word(&probe, "delegate") && (scan_sees(&probe, "(") || scan_sees(&probe, "{"));
}

static bool sees_lambda(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    while (scan_take_word(&probe, "static") || scan_take_word(&probe, "async"))
        continue;
    return sees_anonymous_method(&probe) ||
           (span_search(probe.rest, SPAN("=>")) < probe.rest.size &&
            (sees_parameters(&probe) || sees_result_type(&probe)));
}

static void parse_head(ExpressionParser *parser, Node *lambda)
{
    bool is_method = scan_take_word(parser, "delegate");
    if (!is_method && !sees_parameters(parser))
        lambda->right = rule_type(parser, true);
    if (scan_sees(parser, "(")) {
        lambda->list = rule_items(parser, NODE_TUPLE, parse_parameter, "()")->list;
    } else if (is_method) {
        lambda->takes_anything = true;
    } else {
        Node *only = parse_parameter(parser);
        LIST_APPEND(&lambda->list, only);
    }
    if (!is_method)
        scan_expect(parser, "=>");
}

Node *rule_lambda(ExpressionParser *parser)
{
    if (!sees_lambda(parser))
        return NULL;
    Node *lambda = node_begin(parser, NODE_LAMBDA, NULL);
    scan_take_word(parser, "static");
    if (scan_take_word(parser, "async"))
        scan_refuse(parser, "async lambdas");
    parse_head(parser, lambda);
    lambda->left = scan_sees(parser, "{") ? rule_block(parser) : rule_expression(parser);
    return node_end(parser, lambda);
}
