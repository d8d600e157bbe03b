/* The operands of an expression: literals, names, brackets, and what starts with a keyword. */
#include "debug/expressions/parser.h"

static Span take_label(ExpressionParser *parser)
{
    Span label = scan_peek_name(parser);
    Span after = span_trim(span_skip(parser->rest, label.size));
    if (!label.size || span_at(after, 0) != ':' || span_at(after, 1) == ':')
        return (Span){0};
    scan_advance(parser, label.size);
    scan_take(parser, ":");
    span_take(&label, SPAN("@"));
    return label;
}

static bool sees_declaration(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    rule_type(&probe, true);
    return scan_sees_identifier(&probe);
}

static Node *parse_item(ExpressionParser *parser)
{
    Span label = take_label(parser);
    bool is_out = scan_take_word(parser, "out");
    if (is_out && (scan_take_word(parser, "_") || sees_declaration(parser)))
        scan_refuse(parser, "declarations and discards after 'out'");
    Passing passing = is_out || scan_take_word(parser, "ref") ? PASSING_REF
                      : scan_take_word(parser, "in")          ? PASSING_IN
                                                              : PASSING_VALUE;
    if (passing == PASSING_REF)
        scan_check_assignment(parser, is_out ? "out" : "ref");
    Node *item = rule_expression(parser);
    item->label = label;
    item->passing = passing;
    return item;
}

Node *rule_list(ExpressionParser *parser, Node *node, const char *closer)
{
    if (!scan_sees(parser, closer))
        do {
            Node *item = parse_item(parser);
            LIST_APPEND(&node->list, item);
        } while (scan_take(parser, ","));
    scan_expect(parser, closer);
    return node_end(parser, node);
}

/* Literals. */

static Node *parse_literal(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_LITERAL, NULL);
    Span rest = parser->rest;
    if (!parser->failed && literal_take(parser->session, &rest, &node->literal, parser->error))
        scan_advance(parser, parser->rest.size - rest.size);
    else
        scan_stop(parser);
    if (scan_take_word(parser, "u8"))
        scan_refuse(parser, "UTF-8 strings");
    return node_end(parser, node);
}

/* Spaces count within a string, so these rules move through the text themselves. */
static void parse_characters(ExpressionParser *parser, Node *node, bool is_verbatim)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (!parser->failed && !literal_take_part(&parser->rest, is_verbatim, node->kind == NODE_HOLE,
                                              &units, parser->error))
        scan_stop(parser);
    node->literal = value_string(parser->session, buffer_span(&units));
}

static Node *parse_hole(ExpressionParser *parser, bool is_verbatim)
{
    Node *hole = node_begin(parser, NODE_HOLE, NULL);
    scan_expect(parser, "{");
    hole->left = rule_expression(parser);
    if (scan_sees(parser, ",") || scan_sees(parser, ":"))
        parse_characters(parser, hole, is_verbatim);
    if (!span_take(&parser->rest, SPAN("}")))
        scan_fail(parser, "'}'");
    return node_end(parser, hole);
}

static Node *parse_interpolation(ExpressionParser *parser)
{
    Node *text = node_begin(parser, NODE_TEXT, NULL);
    bool is_verbatim = !scan_sees(parser, "$\"");
    span_split(&parser->rest, '"');
    while (!parser->failed) {
        Node *part = node_begin(parser, NODE_LITERAL, NULL);
        parse_characters(parser, part, is_verbatim);
        LIST_APPEND(&text->list, part);
        if (!scan_sees(parser, "{"))
            break;
        part = parse_hole(parser, is_verbatim);
        LIST_APPEND(&text->list, part);
    }
    scan_expect(parser, "\"");
    return node_end(parser, text);
}

/* Keywords. Each of these rules starts after its word. */

static void parse_constant(ExpressionParser *parser, Node *node)
{
    (void)parser;
    node->literal = span_is(node->name, "null")
                        ? (Value){.kind = VALUE_NULL}
                        : value_scalar(ELEMENT_BOOLEAN, span_is(node->name, "true"));
    node->literal.is_constant = true;
}

static void parse_new_array(ExpressionParser *parser, Node *node)
{
    node->kind = NODE_NEW_ARRAY;
    node->right = scan_sees(parser, "]") || scan_sees(parser, ",") ? NULL : rule_expression(parser);
    if (scan_sees(parser, ","))
        scan_refuse(parser, "new arrays of several dimensions");
    scan_expect(parser, "]");
    if (scan_sees(parser, "["))
        scan_refuse(parser, "new arrays of arrays");
    if (node->right && !scan_sees(parser, "{"))
        return;
    scan_expect(parser, "{");
    rule_list(parser, node, "}");
}

static void parse_new(ExpressionParser *parser, Node *node)
{
    if (scan_sees(parser, "{") || scan_sees(parser, "("))
        scan_refuse(parser, "anonymous objects and 'new' without a type");
    node->left = scan_sees(parser, "[") ? NULL : rule_plain_type(parser, true);
    if (scan_take(parser, "["))
        parse_new_array(parser, node);
    else if (scan_take(parser, "("))
        rule_list(parser, node, ")");
    else if (!scan_sees(parser, "{"))
        scan_fail(parser, "'(' or '['");
    if (scan_sees(parser, "{"))
        scan_refuse(parser, "object and collection initialisers");
}

static void parse_type_operand(ExpressionParser *parser, Node *node)
{
    if (node->kind == NODE_DEFAULT && !scan_sees(parser, "("))
        scan_refuse(parser, "uses of 'default' without a type");
    scan_expect(parser, "(");
    node->left = rule_type(parser, true);
    refuse_pointer_type(parser);
    scan_expect(parser, ")");
}

static void parse_value_operand(ExpressionParser *parser, Node *node)
{
    scan_expect(parser, "(");
    if (!parser->failed)
        node->left = rule_expression(parser);
    scan_expect(parser, ")");
}

static void parse_nameof(ExpressionParser *parser, Node *node)
{
    scan_expect(parser, "(");
    Node *name = rule_name(parser, NULL, true);
    while (scan_take(parser, "."))
        name = rule_name(parser, name, true);
    scan_expect(parser, ")");
    node->literal = value_of_text(parser->session, name->name);
    node->literal.is_constant = true;
}

static Node *parse_keyword(ExpressionParser *parser)
{
    static const struct {
        const char *word;
        NodeKind kind;
        void (*parse)(ExpressionParser *, Node *);
    } keywords[] = {
        {"true", NODE_LITERAL, parse_constant},
        {"false", NODE_LITERAL, parse_constant},
        {"null", NODE_LITERAL, parse_constant},
        {"nameof", NODE_LITERAL, parse_nameof},
        {"new", NODE_NEW, parse_new},
        {"typeof", NODE_TYPEOF, parse_type_operand},
        {"default", NODE_DEFAULT, parse_type_operand},
        {"sizeof", NODE_SIZEOF, parse_type_operand},
        {"checked", NODE_CHECKED, parse_value_operand},
        {"unchecked", NODE_UNCHECKED, parse_value_operand},
    };
    Span word = scan_peek_name(parser);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (span_is(word, keywords[i].word)) {
            Node *node = node_begin(parser, keywords[i].kind, NULL);
            node->name = word;
            scan_take_word(parser, keywords[i].word);
            keywords[i].parse(parser, node);
            return node_end(parser, node);
        }
    return NULL;
}

/* What is not supported. */

static bool sees_lambda_parameters(const ExpressionParser *parser)
{
    Span rest = parser->rest;
    size_t size = 0;
    for (int depth = 0; size < rest.size && (depth || !size) && rest.data[size] != '"'; size++)
        depth += (rest.data[size] == '(') - (rest.data[size] == ')');
    return scan_sees(parser, "(") && span_starts_with(span_trim(span_skip(rest, size)), SPAN("=>"));
}

/* In other languages these words may name variables, so what follows them counts too. */
static void refuse_by_word(ExpressionParser *parser)
{
    static const struct {
        const char *word, *symbols, *forms;
    } refused[] = {
        {"async", "(", "lambdas"},
        {"static", "(", "lambdas"},
        {"delegate", "({", "anonymous methods"},
        {"from", "", "queries"},
        {"await", "(", "'await' expressions"},
        {"throw", "(", "'throw' expressions"},
        {"stackalloc", "[", "'stackalloc' expressions"},
        {"base", ".[", "uses of 'base'"},
        {"var", "(", "declarations"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        ExpressionParser probe = *parser;
        if (scan_take_word(&probe, refused[i].word) && probe.rest.size &&
            (scan_sees_identifier(&probe) || strchr(refused[i].symbols, probe.rest.data[0])))
            scan_refuse(parser, refused[i].forms);
    }
}

static void refuse_unsupported(ExpressionParser *parser)
{
    if (sees_lambda_parameters(parser))
        scan_refuse(parser, "lambdas");
    else if (scan_sees(parser, "["))
        scan_refuse(parser, "collection expressions");
    else if (scan_sees(parser, "\"\"\"") || scan_sees(parser, "$\"\"\""))
        scan_refuse(parser, "raw strings");
    else if (scan_sees(parser, "&") && !scan_sees(parser, "&&"))
        scan_refuse(parser, "addresses of variables");
    else
        refuse_by_word(parser);
}

static Node *parse_parentheses(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_TUPLE, NULL);
    if (!scan_take(parser, "(") || scan_sees(parser, ")"))
        scan_fail(parser, "a value");
    if (!parser->failed)
        rule_list(parser, node, ")");
    if (node->list.count == 1) {
        node->kind = NODE_GROUP;
        node->left = node->list.first;
    }
    return node;
}

Node *rule_primary(ExpressionParser *parser)
{
    refuse_unsupported(parser);
    if (scan_sees(parser, "$\"") || scan_sees(parser, "$@\"") || scan_sees(parser, "@$\""))
        return parse_interpolation(parser);
    if (literal_starts(parser->rest))
        return parse_literal(parser);
    if (scan_sees(parser, "("))
        return parse_parentheses(parser);
    Node *keyword = parse_keyword(parser);
    return keyword ? keyword : rule_name(parser, NULL, false);
}
