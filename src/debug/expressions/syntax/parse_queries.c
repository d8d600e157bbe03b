/* Query expressions, which become calls with lambdas as the C# specification lays down in "Query
 * expression translation". */
#include "debug/expressions/syntax/parser.h"
#include "debug/session/session_private.h"

typedef struct Query {
    ExpressionParser *parser;
    Node *source; /* The calls so far. */
    Span
        variable; /* What each item is called: a range variable, or an object that holds several. */
} Query;

static Node *name_node(Query *query, NodeKind kind, Span name)
{
    Node *node = node_begin(query->parser, kind, NULL);
    node->text = node->name = node->label = name;
    return node;
}

/* The second parameter may be empty. */
static Node *lambda_of(Query *query, Span first, Span second, const Node *body)
{
    Node *lambda = node_begin(query->parser, NODE_LAMBDA, body);
    lambda->text = body->text;
    const Span names[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(names) && names[i].size; i++) {
        Node *parameter = name_node(query, NODE_DECLARATION, names[i]);
        LIST_APPEND(&lambda->list, parameter);
    }
    return lambda;
}

/* Parses an expression, as a lambda of the query's variables. */
static Node *parse_selector(Query *query)
{
    return lambda_of(query, query->variable, (Span){0}, rule_expression(query->parser));
}

static Node *call_of(Query *query, const Node *receiver, const char *method)
{
    Node *member = node_end(query->parser, node_begin(query->parser, NODE_MEMBER, receiver));
    member->name = span_of(method);
    return node_end(query->parser, node_begin(query->parser, NODE_CALL, member));
}

/* The arguments end with null. */
static void add_call(Query *query, const char *method, Node *const *arguments)
{
    query->source = call_of(query, query->source, method);
    for (Node *argument; (argument = *arguments); arguments++)
        LIST_APPEND(&query->source->list, argument);
}

#define ADD_CALL(query, method, ...) add_call(query, method, (Node *const[]){__VA_ARGS__, NULL})

/* `(items, second) => new { items, name = value }`. From here on, each item is such a pair. */
static Node *pair_up(Query *query, Span second, Span name, Node *value)
{
    Node *pair = node_begin(query->parser, NODE_ANONYMOUS, value);
    Node *first = name_node(query, NODE_NAME, query->variable);
    *pair = (Node){NODE_ANONYMOUS, .text = value->text};
    value->label = name;
    LIST_APPEND(&pair->list, first);
    LIST_APPEND(&pair->list, value);
    Node *lambda = lambda_of(query, query->variable, second, pair);
    query->variable = span_of(arena_format(&query->parser->session->arena, TRANSPARENT_PREFIX "%u",
                                           query->parser->nodes));
    return lambda;
}

static void expect_word(ExpressionParser *parser, const char *word)
{
    if (!scan_take_word(parser, word))
        scan_fail(parser, arena_format(&parser->session->arena, "'%s'", word));
}

/* `[Type] name in source`. A type stands for a call of Cast. */
static Node *parse_range_variable(Query *query, Span *name)
{
    ExpressionParser *parser = query->parser;
    Node *type = sees_declaration(parser) ? rule_type(parser, true) : NULL;
    *name = scan_take_identifier(parser);
    expect_word(parser, "in");
    Node *source = rule_expression(parser);
    if (!type)
        return source;
    Node *call = call_of(query, source, "Cast");
    LIST_APPEND(&((Node *)call->left)->list, type);
    return call;
}

/* Each of these rules starts after its word. */

static void parse_from(Query *query)
{
    Span name;
    Node *source = parse_range_variable(query, &name);
    Node *selector = lambda_of(query, query->variable, (Span){0}, source);
    ADD_CALL(query, "SelectMany", selector,
             pair_up(query, name, name, name_node(query, NODE_NAME, name)));
}

static void parse_let(Query *query)
{
    Span name = scan_take_identifier(query->parser);
    scan_expect(query->parser, "=");
    ADD_CALL(query, "Select", pair_up(query, (Span){0}, name, rule_expression(query->parser)));
}

static void parse_where(Query *query)
{
    ADD_CALL(query, "Where", parse_selector(query));
}

static void parse_join(Query *query)
{
    ExpressionParser *parser = query->parser;
    Span name;
    Node *inner = parse_range_variable(query, &name);
    expect_word(parser, "on");
    Node *outer_key = parse_selector(query);
    expect_word(parser, "equals");
    Node *inner_key = lambda_of(query, name, (Span){0}, rule_expression(parser));
    bool groups = scan_take_word(parser, "into");
    name = groups ? scan_take_identifier(parser) : name;
    ADD_CALL(query, groups ? "GroupJoin" : "Join", inner, outer_key, inner_key,
             pair_up(query, name, name, name_node(query, NODE_NAME, name)));
}

static void parse_order(Query *query)
{
    static const char *const methods[2][2] = {{"OrderBy", "OrderByDescending"},
                                              {"ThenBy", "ThenByDescending"}};
    bool is_later = false;
    do {
        Node *key = parse_selector(query);
        bool descends = !scan_take_word(query->parser, "ascending") &&
                        scan_take_word(query->parser, "descending");
        ADD_CALL(query, methods[is_later][descends], key);
        is_later = true;
    } while (scan_take(query->parser, ","));
}

static bool parse_clause(Query *query)
{
    static const struct {
        const char *word;
        void (*parse)(Query *);
    } clauses[] = {{"from", parse_from},
                   {"let", parse_let},
                   {"where", parse_where},
                   {"join", parse_join},
                   {"orderby", parse_order}};
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        if (scan_take_word(query->parser, clauses[i].word)) {
            clauses[i].parse(query);
            return true;
        }
    }
    return false;
}

static void parse_ending(Query *query)
{
    if (!scan_take_word(query->parser, "group")) {
        expect_word(query->parser, "select");
        ADD_CALL(query, "Select", parse_selector(query));
        return;
    }
    Node *element = parse_selector(query);
    expect_word(query->parser, "by");
    ADD_CALL(query, "GroupBy", parse_selector(query), element);
}

Node *rule_query(ExpressionParser *parser)
{
    ExpressionParser probe = *parser;
    if (!scan_take_word(&probe, "from") || !scan_sees_identifier(&probe))
        return NULL;
    Node *whole = node_begin(parser, NODE_GROUP, NULL);
    scan_take_word(parser, "from");
    bool was_in_query = parser->in_query;
    parser->in_query = true;
    Query query = {.parser = parser};
    query.source = parse_range_variable(&query, &query.variable);
    do {
        while (parse_clause(&query))
            continue;
        parse_ending(&query);
    } while (scan_take_word(parser, "into") &&
             (query.variable = scan_take_identifier(parser)).size);
    parser->in_query = was_in_query;
    whole->left = query.source;
    return node_end(parser, whole);
}
