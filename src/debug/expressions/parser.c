/* Expressions by the precedence of their operators. */
#include "debug/expressions/parser.h"

#include "debug/session/session_private.h"

const OperatorInfo operator_infos[OPERATOR_COUNT] = {
    [OPERATOR_NONE] = {"", "", "", 0},
#define UNARY(id, ...) [OPERATOR_##id] = {__VA_ARGS__, 0},
#define BINARY(id, ...) [OPERATOR_##id] = {__VA_ARGS__},
#include "debug/expressions/operators.def"
};

enum {
    LONGEST_TEXT = 1 << 20,
    MOST_NODES = 1000, /* That bounds the depth of the tree, and so of every recursion. */

    /* A long text may have fewer, as each node can make a name or a string of all of it. */
    MOST_NODES_TIMES_BYTES = 1 << 24,
};

static bool sees_step(const ExpressionParser *parser)
{
    return scan_sees(parser, operator_infos[OPERATOR_INCREMENT].text) ||
           scan_sees(parser, operator_infos[OPERATOR_DECREMENT].text);
}

static Node *parse_postfix(ExpressionParser *parser)
{
    bool is_guarded = false;
    for (Node *node = rule_primary(parser);;) {
        if ((scan_sees(parser, "?.") && !isdigit(span_at(parser->rest, 2))) ||
            scan_sees(parser, "?[")) {
            node = node_end(parser, node_begin(parser, NODE_GUARD, node));
            scan_take(parser, "?");
            is_guarded = true;
        } else if (sees_step(parser)) {
            node = node_begin(parser, NODE_POSTFIX, node);
            node->operation = scan_take_operator(parser, 0);
            scan_check_assignment(parser, operator_infos[node->operation].text);
            node_end(parser, node);
        } else if (scan_sees(parser, "->")) {
            scan_refuse(parser, "uses of '->'");
        } else if (!scan_sees(parser, "..") && scan_take(parser, ".")) {
            node = rule_name(parser, node, false);
        } else if (scan_take(parser, "(")) {
            node = rule_list(parser, node_begin(parser, NODE_CALL, node), ")");
        } else if (scan_take(parser, "[")) {
            node = rule_list(parser, node_begin(parser, NODE_INDEX, node), "]");
        } else if (scan_sees(parser, "!=") || !scan_take(parser, "!")) {
            return is_guarded ? node_end(parser, node_begin(parser, NODE_CHAIN, node)) : node;
        }
    }
}

/* `(a) - b` is a subtraction, and `(int) - b` a cast. */
static bool starts_cast_operand(const ExpressionParser *parser, const Node *type)
{
    bool can_only_be_type = type->kind == NODE_ARRAY_TYPE || type->kind == NODE_NULLABLE_TYPE ||
                            (type->kind == NODE_NAME && type_of_keyword(type->name));
    if (scan_sees(parser, "!="))
        return false;
    return scan_sees_identifier(parser) || literal_starts(parser->rest) ||
           (parser->rest.size && strchr(can_only_be_type ? "(!~+-*" : "(!~", parser->rest.data[0]));
}

static Node *parse_unary(ExpressionParser *parser)
{
    Node *node = node_begin(parser, sees_step(parser) ? NODE_PREFIX : NODE_UNARY, NULL);
    ExpressionParser before = *parser;
    node->operation = scan_take_operator(parser, 0);
    if (node->kind == NODE_PREFIX)
        scan_check_assignment(parser, operator_infos[node->operation].text);
    if (!node->operation && scan_take(parser, "(")) {
        node->kind = NODE_CAST;
        node->right = rule_type(parser, true);
        if (!scan_take_back_unless(parser, &before,
                                   scan_take(parser, ")") &&
                                       starts_cast_operand(parser, node->right)))
            node->right = NULL;
    }
    if (!node->operation && !node->right) {
        parser->nodes--;
        return parse_postfix(parser);
    }
    node->left = parse_unary(parser);
    return node_end(parser, node);
}

static Node *parse_range(ExpressionParser *parser)
{
    Node *start = scan_sees(parser, "..") ? NULL : parse_unary(parser);
    if (start && !scan_sees(parser, ".."))
        return start;
    Node *range = node_begin(parser, NODE_RANGE, start);
    scan_take(parser, "..");
    if (parser->rest.size && !strchr("]),", parser->rest.data[0]))
        range->right = parse_unary(parser);
    return node_end(parser, range);
}

static Node *parse_type_test(ExpressionParser *parser, NodeKind kind, const Node *left)
{
    Node *node = node_begin(parser, kind, left);
    node->right = kind == NODE_IS ? rule_pattern(parser) : rule_type(parser, false);
    return node_end(parser, node);
}

static bool sees_equality(const ExpressionParser *parser)
{
    return parser->grammar.equals_compares && !scan_sees(parser, "==") &&
           !scan_sees(parser, "=>") && (scan_sees(parser, "=") || scan_sees(parser, "<>"));
}

/* In VB and F#, `=` and `<>` bind as tightly as `<` does. */
static Node *parse_equality(ExpressionParser *parser, const Node *left)
{
    Node *node = node_begin(parser, NODE_EQUALITY, left);
    node->operation = scan_sees(parser, "=") ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL;
    scan_take(parser, node->operation == OPERATOR_EQUAL ? "=" : "<>");
    node->right = rule_binary(parser, operator_infos[OPERATOR_LESS].precedence + 1);
    return node_end(parser, node);
}

static NodeKind kind_of_binary(Operator operation)
{
    if (operation == OPERATOR_AND_ALSO || operation == OPERATOR_OR_ELSE)
        return NODE_LOGICAL;
    return operation == OPERATOR_COALESCE ? NODE_COALESCE : NODE_BINARY;
}

Node *rule_binary(ExpressionParser *parser, int least_precedence)
{
    for (Node *left = parse_range(parser);;) {
        bool may_compare = least_precedence <= operator_infos[OPERATOR_LESS].precedence;
        Operator operation;
        refuse_pointer_type(parser);
        if (may_compare && scan_take_word(parser, "is")) {
            left = parse_type_test(parser, NODE_IS, left);
        } else if (may_compare && scan_take_word(parser, "as")) {
            left = parse_type_test(parser, NODE_AS, left);
        } else if (sees_equality(parser)) {
            if (!may_compare)
                return left;
            left = parse_equality(parser, left);
        } else if ((operation = scan_take_operator(parser, least_precedence))) {
            left = node_begin(parser, kind_of_binary(operation), left);
            left->operation = operation;
            left->right = rule_binary(parser, operator_infos[operation].precedence +
                                                  (operation != OPERATOR_COALESCE));
            node_end(parser, left);
        } else if (scan_take_word(parser, "switch") || scan_take_word(parser, "with")) {
            scan_refuse(parser, "'switch' and 'with' expressions");
        } else {
            return left;
        }
    }
}

static Operator assigning_operator(const ExpressionParser *parser)
{
    for (Operator each = OPERATOR_NONE + 1; each < OPERATOR_COUNT; each++)
        if (operator_infos[each].precedence && !operator_compares(each) &&
            scan_sees(parser, operator_infos[each].text))
            return each;
    return OPERATOR_NONE;
}

static Node *parse_assignment(ExpressionParser *parser, const Node *target)
{
    Node *node = node_begin(parser, NODE_ASSIGN, target);
    node->operation = assigning_operator(parser);
    const char *symbol =
        arena_format(&parser->session->arena, "%s=", operator_infos[node->operation].text);
    if (target->kind == NODE_TUPLE)
        scan_refuse(parser, "deconstructions");
    if (scan_sees(parser, "==") || !scan_take(parser, symbol))
        scan_fail(parser, "'='");
    scan_check_assignment(parser, symbol);
    node->right = rule_expression(parser);
    return node_end(parser, node);
}

Node *rule_expression(ExpressionParser *parser)
{
    Node *left = rule_binary(parser, 1);
    if (scan_sees(parser, "=>"))
        scan_refuse(parser, "lambdas");
    if (assigning_operator(parser) || scan_sees(parser, "="))
        return parse_assignment(parser, left);
    if (!scan_take(parser, "?"))
        return left;
    Node *node = node_begin(parser, NODE_CONDITIONAL, left);
    node->right = rule_expression(parser);
    scan_expect(parser, ":");
    node->third = rule_expression(parser);
    return node_end(parser, node);
}

const Node *expression_parse(Session *session, Span text, Grammar grammar, Error *error)
{
    if (text.size > LONGEST_TEXT) {
        error_format(error, "the expression is too long");
        return NULL;
    }
    size_t most_nodes = MINIMUM(MOST_NODES, MOST_NODES_TIMES_BYTES / MAXIMUM(text.size, 1));
    ExpressionParser parser = {session, span_trim(text), .most_nodes = (unsigned)most_nodes,
                               .grammar = grammar, .error = error};
    const Node *tree = grammar.is_assignment ? parse_assignment(&parser, parse_unary(&parser))
                                             : rule_expression(&parser);
    scan_take(&parser, ";");
    if (scan_sees_identifier(&parser) && type_of_keyword(tree->name))
        scan_refuse(&parser, "declarations");
    if (parser.rest.size)
        scan_fail(&parser, "an operator");
    return parser.failed ? NULL : tree;
}
