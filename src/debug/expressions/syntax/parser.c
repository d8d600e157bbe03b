/* Expressions by the precedence of their operators. */
#include "debug/expressions/syntax/parser.h"

#include "debug/session/session_private.h"

const OperatorInfo operator_infos[OPERATOR_COUNT] = {
    [OPERATOR_NONE] = {"", "", "", 0},
#define UNARY(id, ...) [OPERATOR_##id] = {__VA_ARGS__, 0},
#define BINARY(id, ...) [OPERATOR_##id] = {__VA_ARGS__},
#include "debug/expressions/syntax/operators.def"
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
            node = node_end(parser, node_begin(parser, NODE_UNARY, node));
            node->operation = OPERATOR_DEREFERENCE;
            scan_take(parser, "->");
            node = rule_name(parser, node, false);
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
                            type->kind == NODE_POINTER_TYPE || type->list.count ||
                            (type->kind == NODE_NAME && type_of_keyword(type->name));
    if (scan_sees(parser, "!="))
        return false;
    return scan_sees_identifier(parser) || literal_starts(parser->rest) ||
           (parser->rest.size &&
            strchr(can_only_be_type ? "(!~+-*&[^" : "(!~", parser->rest.data[0]));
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
    if (parser->rest.size && !strchr("]),;:}", parser->rest.data[0]))
        range->right = parse_unary(parser);
    return node_end(parser, range);
}

static Node *parse_switch_or_with(ExpressionParser *parser)
{
    for (Node *left = parse_range(parser);;) {
        if (scan_take_word(parser, "switch")) {
            left = rule_switch(parser, left);
        } else if (scan_take_word(parser, "with")) {
            left = node_begin(parser, NODE_WITH, left);
            left->third = rule_initialiser(parser);
            node_end(parser, left);
        } else {
            return left;
        }
    }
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
    for (Node *left = parse_switch_or_with(parser);;) {
        bool may_compare = least_precedence <= operator_infos[OPERATOR_LESS].precedence;
        Operator operation;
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
    if (scan_sees(parser, "==") || !scan_take(parser, symbol))
        scan_fail(parser, "'='");
    scan_check_assignment(parser, symbol);
    node->right = rule_expression(parser);
    return node_end(parser, node);
}

/* Within `var (a, (b, c))`. */
static Node *parse_designation(ExpressionParser *parser)
{
    if (scan_sees(parser, "("))
        return rule_items(parser, NODE_TUPLE, parse_designation, "()");
    Node *node = node_begin(parser, NODE_DECLARATION, NULL);
    node->name = scan_take_identifier(parser);
    return node_end(parser, node);
}

/* The tuple before the `=` of a deconstruction; or null. */
static Node *parse_deconstructed(ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    bool has_var = scan_take_word(&probe, "var");
    Span after = scan_after_brackets(&probe);
    if (parser->grammar.equals_compares || span_at(after, 0) != '=' || span_at(after, 1) == '=')
        return NULL;
    if (has_var && scan_take_word(parser, "var"))
        return parse_designation(parser);
    parser->in_deconstruction = true;
    Node *tuple = rule_primary(parser);
    parser->in_deconstruction = false;
    return tuple;
}

Node *rule_expression(ExpressionParser *parser)
{
    Node *left = rule_lambda(parser);
    if (left || (left = rule_query(parser)))
        return left;
    left = parse_deconstructed(parser);
    left = left ? left : rule_binary(parser, 1);
    if (assigning_operator(parser) || (scan_sees(parser, "=") && !scan_sees(parser, "=>")))
        return parse_assignment(parser, left);
    if (!scan_take(parser, "?"))
        return left;
    Node *node = node_begin(parser, NODE_CONDITIONAL, left);
    node->right = rule_expression(parser);
    scan_expect(parser, ":");
    node->third = rule_expression(parser);
    return node_end(parser, node);
}

static bool sees_declaration_with_value(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    return sees_declaration(parser) && rule_declaration(&probe) && scan_sees(&probe, "=") &&
           !scan_sees(&probe, "==") && !scan_sees(&probe, "=>");
}

static Node *parse_whole(ExpressionParser *parser)
{
    if (!sees_declaration_with_value(parser))
        return parser->grammar.is_assignment ? parse_assignment(parser, parse_unary(parser))
                                             : rule_expression(parser);
    Node *declaration = rule_declaration(parser);
    scan_take(parser, "=");
    scan_check_assignment(parser, "=");
    declaration->right = rule_initial_value(parser, declaration);
    return node_end(parser, declaration);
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
    const Node *tree = parse_whole(&parser);
    scan_take(&parser, ";");
    if (parser.rest.size)
        scan_fail(&parser, "an operator");
    return parser.failed ? NULL : tree;
}
