/* The operands of an expression: literals, names, brackets, and what starts with a keyword. */
#include "debug/expressions/syntax/parser.h"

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

bool sees_declaration(const ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    Error ignored;
    probe.error = &ignored;
    rule_type(&probe, true);
    return scan_sees_identifier(&probe);
}

Node *rule_declaration(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_DECLARATION, NULL);
    if (!scan_take_word(parser, "var"))
        node->left = rule_type(parser, true);
    node->name = scan_take_identifier(parser);
    return node_end(parser, node);
}

static Node *parse_discard(ExpressionParser *parser)
{
    Node *node = node_begin(parser, NODE_DECLARATION, NULL);
    node->name = scan_take_identifier(parser);
    return node_end(parser, node);
}

static Node *parse_item(ExpressionParser *parser)
{
    Span label = take_label(parser);
    bool is_out = scan_take_word(parser, "out");
    Passing passing = is_out || scan_take_word(parser, "ref") ? PASSING_REF
                      : scan_take_word(parser, "in")          ? PASSING_IN
                                                              : PASSING_VALUE;
    bool may_declare = is_out || parser->in_deconstruction;
    Node *item = may_declare && sees_declaration(parser)               ? rule_declaration(parser)
                 : may_declare && span_is(scan_peek_name(parser), "_") ? parse_discard(parser)
                                                                       : rule_expression(parser);
    if (passing == PASSING_REF && item->kind != NODE_DECLARATION)
        scan_check_assignment(parser, is_out ? "out" : "ref");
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

Node *rule_items(ExpressionParser *parser, NodeKind kind, Node *(*rule)(ExpressionParser *),
                 const char brackets[static 2])
{
    const char opener[] = {brackets[0], 0}, closer[] = {brackets[1], 0};
    Node *node = node_begin(parser, kind, NULL);
    scan_expect(parser, opener);
    while (!parser->failed && !scan_sees(parser, closer)) {
        Node *item = rule(parser);
        LIST_APPEND(&node->list, item);
        if (!scan_take(parser, ","))
            break;
    }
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
        node->kind = NODE_UTF8;
    return node_end(parser, node);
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

static void parse_type_operand(ExpressionParser *parser, Node *node)
{
    if (node->kind == NODE_DEFAULT && !scan_sees(parser, "("))
        return;
    scan_expect(parser, "(");
    node->left = rule_type(parser, true);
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

static void parse_thrown(ExpressionParser *parser, Node *node)
{
    if (!parser->failed)
        node->left = rule_binary(parser, 1);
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
        {"new", NODE_NEW, rule_new},
        {"stackalloc", NODE_STACKALLOC, rule_stackalloc},
        {"throw", NODE_THROW, parse_thrown},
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

/* In other languages these words may name variables, so what follows them counts too. */
static bool take_word_before(ExpressionParser *parser, const char *word, const char *symbols)
{
    ExpressionParser probe = *parser;
    return scan_take_word(&probe, word) && probe.rest.size &&
           (scan_sees_identifier(&probe) || strchr(symbols, probe.rest.data[0])) &&
           scan_take_word(parser, word);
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
    if (take_word_before(parser, "await", "("))
        scan_refuse(parser, "'await' expressions");
    Node *node = rule_string(parser);
    if (node)
        return node;
    if (literal_starts(parser->rest))
        return parse_literal(parser);
    if (scan_sees(parser, "("))
        return parse_parentheses(parser);
    if (scan_sees(parser, "["))
        return rule_collection(parser);
    Span start = parser->rest;
    if (take_word_before(parser, "base", ".[")) {
        node = node_begin(parser, NODE_BASE, NULL);
        node->text = span_make(start.data, strlen("base"));
        return node;
    }
    return (node = parse_keyword(parser)) ? node : rule_name(parser, NULL, false);
}
