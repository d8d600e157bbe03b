/* After a failure the parser sees only the end of the text, so its rules need no checks. */
#include "debug/expression/syntax.h"

const OperatorInfo operator_infos[OPERATOR_COUNT] = {
    [OPERATOR_NONE] = {"", "", 0},
#define UNARY(id, text, method) [OPERATOR_##id] = {text, method, 0},
#define BINARY(id, text, method, precedence) [OPERATOR_##id] = {text, method, precedence},
#include "debug/expression/operators.def"
};

enum {
    LONGEST_TEXT = 1 << 20,
    MOST_NODES = 1000, /* That bounds the depth of the tree, and so of every recursion. */
};

typedef struct Parser {
    Session *session;
    Span rest;           /* From the next token on. */
    const uint8_t *done; /* The end of the last. */
    unsigned nodes;
    bool failed;
    Error *error;
} Parser;

static void fail(Parser *parser, const char *expected)
{
    if (!parser->failed && parser->rest.size)
        error_format(parser->error, "expected %s, not '%.*s'", expected,
                     (int)MINIMUM(parser->rest.size, 40), parser->rest.data);
    else if (!parser->failed)
        error_format(parser->error, "expected %s at the end", expected);
    parser->failed = true;
    parser->rest = (Span){0};
}

static void advance(Parser *parser, size_t size)
{
    parser->done = parser->rest.data + size;
    parser->rest = span_trim(span_skip(parser->rest, size));
}

static bool sees(const Parser *parser, const char *symbol)
{
    return span_starts_with(parser->rest, span_of(symbol));
}

static bool take(Parser *parser, const char *symbol)
{
    bool present = sees(parser, symbol);
    if (present)
        advance(parser, strlen(symbol));
    return present;
}

static void expect(Parser *parser, const char *symbol)
{
    if (!take(parser, symbol))
        fail(parser, arena_format(&parser->session->arena, "'%s'", symbol));
}

/* Beyond C#'s own names, those that compilers make: `<Size>k__BackingField`, `CS$<>8__locals0`,
 * and F#'s `size@` and `size'`. */
static Span peek_name(const Parser *parser)
{
    Span rest = parser->rest;
    bool is_generated = span_at(rest, 0) == '<';
    size_t size = 0;
    for (uint8_t next; (next = span_at(rest, size)); size++) {
        is_generated |= next == '<' && span_at(rest, size - 1) == '$';
        if (!(isalpha(next) || next >= 0x80 || strchr("_$@", next) ||
              (size && (isdigit(next) || next == '\'')) || (is_generated && strchr("<>|", next))))
            break;
    }
    return span_make(rest.data, size);
}

static bool take_word(Parser *parser, const char *word)
{
    return span_is(peek_name(parser), word) && take(parser, word);
}

/* Trees. */

static Node *begin(Parser *parser, NodeKind kind, const Node *left)
{
    if (++parser->nodes > MOST_NODES && !parser->failed) {
        fail(parser, "");
        error_format(parser->error, "the expression is too long");
    }
    Node *node = ARENA_NEW(&parser->session->arena, Node, 1);
    *node = (Node){kind, {left ? left->text.data : parser->rest.data, 0}, .left = left};
    return node;
}

static Node *end(const Parser *parser, Node *node)
{
    if (!parser->failed)
        node->text.size = (size_t)(parser->done - node->text.data);
    return node;
}

/* A guess that turns out wrong is taken back, but its work still counts. */
static bool take_back_unless(Parser *parser, const Parser *before, bool was_right)
{
    if (parser->nodes > MOST_NODES || (was_right && !parser->failed))
        return true;
    unsigned nodes = parser->nodes;
    *parser = *before;
    parser->nodes = nodes;
    return false;
}

static Node *parse_expression(Parser *parser);
static Node *parse_type(Parser *parser, bool may_be_nullable);

/* In `a < b, c > d` they are comparisons. What follows the `>` decides, as it does in C#. */
static void parse_type_arguments(Parser *parser, Node *name, bool is_in_type)
{
    Parser before = *parser;
    if (!take(parser, "<"))
        return;
    do {
        Node *argument = parse_type(parser, true);
        LIST_APPEND(&name->list, argument);
    } while (take(parser, ","));
    expect(parser, ">");
    bool fits = is_in_type || !parser->rest.size || strchr("().,]?:=!", parser->rest.data[0]);
    if (!take_back_unless(parser, &before, fits))
        name->list = (__typeof__(name->list)){0};
}

static Node *parse_name(Parser *parser, const Node *owner, bool is_in_type)
{
    Node *node = begin(parser, owner ? NODE_MEMBER : NODE_NAME, owner);
    if (!owner && take_word(parser, "global"))
        expect(parser, "::");
    node->name = peek_name(parser);
    if (node->name.size)
        advance(parser, node->name.size);
    else
        fail(parser, owner || is_in_type ? "a name" : "a value");
    span_take(&node->name, SPAN("@"));
    parse_type_arguments(parser, node, is_in_type);
    return end(parser, node);
}

static bool sees_rank(const Parser *parser)
{
    uint8_t inside = span_at(span_trim(span_skip(parser->rest, 1)), 0);
    return sees(parser, "[") && (inside == ']' || inside == ',');
}

/* The first brackets are those of the outermost array. */
static Node *parse_ranks(Parser *parser, Node *element)
{
    if (!sees_rank(parser))
        return element;
    Node *array = begin(parser, NODE_ARRAY_TYPE, element);
    take(parser, "[");
    for (array->rank = 1; array->rank < MOST_DIMENSIONS && take(parser, ",");)
        array->rank++;
    expect(parser, "]");
    array->left = parse_ranks(parser, element);
    return end(parser, array);
}

static Node *parse_plain_type(Parser *parser, bool may_be_nullable)
{
    Node *type = parse_name(parser, NULL, true);
    while (take(parser, "."))
        type = parse_name(parser, type, true);
    uint8_t after = span_at(span_trim(span_skip(parser->rest, 1)), 0);
    if (sees(parser, "?") && (may_be_nullable || strchr(")],?", after)) && !sees(parser, "??")) {
        take(parser, "?");
        type = end(parser, begin(parser, NODE_NULLABLE_TYPE, type));
    }
    return type;
}

static Node *parse_type(Parser *parser, bool may_be_nullable)
{
    return parse_ranks(parser, parse_plain_type(parser, may_be_nullable));
}

static Node *parse_list(Parser *parser, Node *node, const char *closer)
{
    if (!sees(parser, closer))
        do {
            if (!take_word(parser, "ref") && !take_word(parser, "out"))
                take_word(parser, "in");
            Node *item = parse_expression(parser);
            LIST_APPEND(&node->list, item);
        } while (take(parser, ","));
    expect(parser, closer);
    return end(parser, node);
}

static Node *parse_new(Parser *parser, Node *node)
{
    node->left = sees(parser, "[") ? NULL : parse_plain_type(parser, true);
    if (take(parser, "("))
        return parse_list(parser, node, ")");
    node->kind = NODE_NEW_ARRAY;
    if (!take(parser, "["))
        fail(parser, "'(' or '['");
    node->right = sees(parser, "]") ? NULL : parse_expression(parser);
    expect(parser, "]");
    if (node->right && !sees(parser, "{"))
        return end(parser, node);
    expect(parser, "{");
    return parse_list(parser, node, "}");
}

static Node *parse_literal(Parser *parser, Node *node)
{
    Span rest = parser->rest;
    if (literal_take(parser->session, &rest, &node->literal, parser->error)) {
        advance(parser, parser->rest.size - rest.size);
    } else {
        parser->failed = true;
        fail(parser, "");
    }
    return end(parser, node);
}

static Node *parse_primary(Parser *parser)
{
    Span word = peek_name(parser);
    bool takes_type = span_is(word, "typeof") || span_is(word, "default");
    bool is_constant = span_is(word, "true") || span_is(word, "false") || span_is(word, "null");
    if (literal_starts(parser->rest))
        return parse_literal(parser, begin(parser, NODE_LITERAL, NULL));
    if (!takes_type && !is_constant && !span_is(word, "new") && !sees(parser, "("))
        return parse_name(parser, NULL, false);
    Node *node = begin(parser, NODE_LITERAL, NULL);
    if (word.size && !parser->failed)
        advance(parser, word.size);
    if (is_constant) {
        node->literal = span_is(word, "null")
                            ? (Value){.kind = VALUE_NULL}
                            : value_scalar(ELEMENT_BOOLEAN, span_is(word, "true"));
        return end(parser, node);
    }
    if (span_is(word, "new")) {
        node->kind = NODE_NEW;
        return parse_new(parser, node);
    }
    node->kind = !takes_type ? NODE_GROUP : span_is(word, "typeof") ? NODE_TYPEOF : NODE_DEFAULT;
    expect(parser, "(");
    if (!parser->failed)
        node->left = takes_type ? parse_type(parser, true) : parse_expression(parser);
    expect(parser, ")");
    return end(parser, node);
}

static Node *parse_postfix(Parser *parser)
{
    for (Node *node = parse_primary(parser);;) {
        if ((sees(parser, "?.") && !isdigit(span_at(parser->rest, 2))) || sees(parser, "?[")) {
            node = end(parser, begin(parser, NODE_GUARD, node));
            take(parser, "?");
        } else if (take(parser, ".")) {
            node = parse_name(parser, node, false);
        } else if (take(parser, "(")) {
            node = parse_list(parser, begin(parser, NODE_CALL, node), ")");
        } else if (take(parser, "[")) {
            node = parse_list(parser, begin(parser, NODE_INDEX, node), "]");
        } else if (sees(parser, "!=") || !take(parser, "!")) {
            return node;
        }
    }
}

/* A precedence of zero asks for a unary one. */
static Operator take_operator(Parser *parser, int least_precedence)
{
    for (Operator each = OPERATOR_NONE + 1; each < OPERATOR_COUNT; each++) {
        const OperatorInfo *info = &operator_infos[each];
        if ((info->precedence > 0) != (least_precedence > 0) || !sees(parser, info->text))
            continue;
        bool assigns = info->precedence && !operator_compares(each) &&
                       span_at(parser->rest, strlen(info->text)) == '=';
        if (info->precedence < least_precedence || assigns)
            return OPERATOR_NONE;
        take(parser, info->text);
        return each;
    }
    return OPERATOR_NONE;
}

/* `(a) - b` is a subtraction, and `(int) - b` a cast. */
static bool starts_cast_operand(const Parser *parser, const Node *type)
{
    Span word = peek_name(parser);
    bool can_only_be_type = (type->kind != NODE_NAME && type->kind != NODE_MEMBER) ||
                            (type->kind == NODE_NAME && type_of_keyword(type->name));
    if (span_is(word, "is") || span_is(word, "as") || sees(parser, "!=") || sees(parser, "<"))
        return false;
    return word.size || literal_starts(parser->rest) ||
           (parser->rest.size && strchr(can_only_be_type ? "(!~+-*" : "(!~", parser->rest.data[0]));
}

static Node *parse_unary(Parser *parser)
{
    if (sees(parser, "++") || sees(parser, "--"))
        fail(parser, "a value (for ++ and --, use += and -=)");
    Node *node = begin(parser, NODE_UNARY, NULL);
    Parser before = *parser;
    node->operation = take_operator(parser, 0);
    if (!node->operation && take(parser, "(")) {
        node->kind = NODE_CAST;
        node->right = parse_type(parser, true);
        if (!take_back_unless(parser, &before,
                              take(parser, ")") && starts_cast_operand(parser, node->right)))
            node->right = NULL;
    }
    if (!node->operation && !node->right) {
        parser->nodes--;
        return parse_postfix(parser);
    }
    node->left = parse_unary(parser);
    return end(parser, node);
}

/* After `is` comes a type or a constant. A name may be either. */
static Node *parse_type_test(Parser *parser, NodeKind kind, const Node *left)
{
    Node *node = begin(parser, kind, left);
    if (kind == NODE_IS && take_word(parser, "not"))
        node->operation = OPERATOR_NOT;
    Span word = peek_name(parser);
    bool is_constant =
        !word.size || span_is(word, "null") || span_is(word, "true") || span_is(word, "false");
    node->right = kind == NODE_IS && is_constant ? parse_unary(parser) : parse_type(parser, false);
    return end(parser, node);
}

static Node *parse_binary(Parser *parser, int least_precedence)
{
    for (Node *left = parse_unary(parser);;) {
        bool may_test_type = least_precedence <= operator_infos[OPERATOR_LESS].precedence;
        Operator operation;
        if (may_test_type && take_word(parser, "is")) {
            left = parse_type_test(parser, NODE_IS, left);
        } else if (may_test_type && take_word(parser, "as")) {
            left = parse_type_test(parser, NODE_AS, left);
        } else if ((operation = take_operator(parser, least_precedence))) {
            left = begin(parser, NODE_BINARY, left);
            left->operation = operation;
            left->right = parse_binary(parser, operator_infos[operation].precedence +
                                                   (operation != OPERATOR_COALESCE));
            end(parser, left);
        } else {
            return left;
        }
    }
}

static Operator take_assigning_operator(Parser *parser)
{
    for (Operator each = OPERATOR_NONE + 1; each < OPERATOR_COUNT; each++)
        if (operator_infos[each].precedence && sees(parser, operator_infos[each].text)) {
            take(parser, operator_infos[each].text);
            return each;
        }
    return OPERATOR_NONE;
}

static Node *parse_expression(Parser *parser)
{
    Node *left = parse_binary(parser, 1);
    if (sees(parser, "=>"))
        fail(parser, "an expression without a lambda");
    Operator operation = take_assigning_operator(parser);
    if (!operation && !sees(parser, "?") && !sees(parser, "="))
        return left;
    Node *node = begin(parser, NODE_ASSIGN, left);
    node->operation = operation;
    if (take(parser, "?")) {
        node->kind = NODE_CONDITIONAL;
        node->right = parse_expression(parser);
        expect(parser, ":");
        node->third = parse_expression(parser);
    } else {
        expect(parser, "=");
        node->right = parse_expression(parser);
    }
    return end(parser, node);
}

const Node *expression_parse(Session *session, Span text, Error *error)
{
    if (text.size > LONGEST_TEXT) {
        error_format(error, "the expression is too long");
        return NULL;
    }
    Parser parser = {session, span_trim(text), .error = error};
    const Node *tree = parse_expression(&parser);
    take(&parser, ";");
    if (parser.rest.size)
        fail(&parser, "an operator");
    return parser.failed ? NULL : tree;
}
