/* The statements in a lambda's block. */
#include "debug/expressions/syntax/parser.h"

static Node *parse_statement(ExpressionParser *parser);

/* Appends an expression, or declarations that share one type, as in `int i = 0, j = 1`. */
static void parse_simple(ExpressionParser *parser, Node *block)
{
    Node *first =
        sees_declaration(parser) && !scan_sees(parser, "new ") && !scan_sees(parser, "throw ")
            ? rule_declaration(parser)
            : NULL;
    Node *node = first;
    do {
        if (!first) {
            node = rule_expression(parser);
        } else {
            if (!node) {
                node = node_begin(parser, NODE_DECLARATION, NULL);
                node->left = first->left;
                node->name = scan_take_identifier(parser);
            }
            node->right = scan_take(parser, "=") ? rule_initial_value(parser, node) : NULL;
        }
        LIST_APPEND(&block->list, node);
        node = NULL;
    } while (scan_take(parser, ","));
}

static Node *parse_condition(ExpressionParser *parser)
{
    scan_expect(parser, "(");
    Node *condition = rule_expression(parser);
    scan_expect(parser, ")");
    return condition;
}

/* Each of these rules starts after its word. */

static void parse_return(ExpressionParser *parser, Node *node)
{
    node->left = scan_sees(parser, ";") ? NULL : rule_expression(parser);
    scan_expect(parser, ";");
}

static void parse_jump(ExpressionParser *parser, Node *node)
{
    (void)node;
    scan_expect(parser, ";");
}

static void parse_if(ExpressionParser *parser, Node *node)
{
    node->left = parse_condition(parser);
    node->right = parse_statement(parser);
    node->third = scan_take_word(parser, "else") ? parse_statement(parser) : NULL;
}

static void parse_while(ExpressionParser *parser, Node *node)
{
    node->left = parse_condition(parser);
    node->right = parse_statement(parser);
}

/* The node is a block, of what comes before the first semicolon and then the loop. */
static void parse_for(ExpressionParser *parser, Node *node)
{
    Node *loop = node_begin(parser, NODE_LOOP, NULL);
    scan_expect(parser, "(");
    if (!scan_sees(parser, ";"))
        parse_simple(parser, node);
    scan_expect(parser, ";");
    loop->left = scan_sees(parser, ";") ? NULL : rule_expression(parser);
    scan_expect(parser, ";");
    if (!scan_sees(parser, ")"))
        parse_simple(parser, loop);
    scan_expect(parser, ")");
    loop->right = parse_statement(parser);
    LIST_APPEND(&node->list, loop);
}

static void parse_foreach(ExpressionParser *parser, Node *node)
{
    scan_expect(parser, "(");
    node->third = rule_declaration(parser);
    if (!scan_take_word(parser, "in"))
        scan_fail(parser, "'in'");
    node->left = rule_expression(parser);
    scan_expect(parser, ")");
    node->right = parse_statement(parser);
}

static void refuse(ExpressionParser *parser, Node *node)
{
    (void)node;
    scan_refuse(parser, "'do', 'switch', 'try', 'lock' and 'using' statements");
}

static Node *parse_keyword(ExpressionParser *parser)
{
    static const struct {
        const char *word;
        NodeKind kind;
        void (*parse)(ExpressionParser *, Node *);
    } keywords[] = {
        {"return", NODE_RETURN, parse_return},
        {"break", NODE_BREAK, parse_jump},
        {"continue", NODE_CONTINUE, parse_jump},
        {"if", NODE_IF, parse_if},
        {"while", NODE_LOOP, parse_while},
        {"for", NODE_BLOCK, parse_for},
        {"foreach", NODE_FOREACH, parse_foreach},
        {"do", NODE_BLOCK, refuse},
        {"switch", NODE_BLOCK, refuse},
        {"try", NODE_BLOCK, refuse},
        {"lock", NODE_BLOCK, refuse},
        {"using", NODE_BLOCK, refuse},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (span_is(scan_peek_name(parser), keywords[i].word)) {
            Node *node = node_begin(parser, keywords[i].kind, NULL);
            scan_take_word(parser, keywords[i].word);
            keywords[i].parse(parser, node);
            return node_end(parser, node);
        }
    }
    return NULL;
}

static void append_statement(ExpressionParser *parser, Node *block)
{
    Node *node = scan_sees(parser, "{") ? rule_block(parser) : parse_keyword(parser);
    if (node) {
        LIST_APPEND(&block->list, node);
        return;
    }
    if (!scan_sees(parser, ";"))
        parse_simple(parser, block);
    scan_expect(parser, ";");
}

static Node *parse_statement(ExpressionParser *parser)
{
    Node *block = node_begin(parser, NODE_BLOCK, NULL);
    if (!parser->failed)
        append_statement(parser, block);
    return node_end(parser, block);
}

Node *rule_block(ExpressionParser *parser)
{
    Node *block = node_begin(parser, NODE_BLOCK, NULL);
    scan_expect(parser, "{");
    while (!parser->failed && !scan_take(parser, "}"))
        append_statement(parser, block);
    return node_end(parser, block);
}

/* `int[] a = {1, 2}` is short for `= new int[] {1, 2}`. */
Node *rule_initial_value(ExpressionParser *parser, const Node *declaration)
{
    const Node *type = declaration->left;
    if (!scan_sees(parser, "{") || !type || type->kind != NODE_ARRAY_TYPE)
        return rule_expression(parser);
    Node *array = node_begin(parser, NODE_NEW_ARRAY, NULL);
    array->left = type->left;
    array->rank = type->rank;
    array->third = rule_initialiser(parser);
    return node_end(parser, array);
}
