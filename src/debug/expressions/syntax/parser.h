/* What the files of the parser share. After a failure it sees only the end of the text, so its
 * rules need no checks. */
#pragma once

#include "debug/expressions/syntax/tree.h"

typedef struct ExpressionParser {
    Session *session;
    Span rest;           /* From the next token on. */
    const uint8_t *done; /* The end of the previous token. */
    unsigned nodes, most_nodes;
    Grammar grammar;
    bool in_query;          /* Words such as `select` end an expression. */
    bool in_deconstruction; /* A tuple's elements may be declarations. */
    bool failed;
    Error *error;
} ExpressionParser;

/* Tokens and nodes (scanner.c). */

/* Ways to fail: scan_fail for a syntax error, scan_refuse for unsupported forms of C# (named in the
 * plural), and scan_stop when the error is already filled in. */
void scan_fail(ExpressionParser *parser, const char *expected);
void scan_refuse(ExpressionParser *parser, const char *forms);
void scan_stop(ExpressionParser *parser);

/* Fails if the grammar allows no assignment. `symbol` is the one that would assign. */
void scan_check_assignment(ExpressionParser *parser, const char *symbol);

void scan_advance(ExpressionParser *parser, size_t size);
bool scan_sees(const ExpressionParser *parser, const char *symbol);
bool scan_take(ExpressionParser *parser, const char *symbol);
void scan_expect(ExpressionParser *parser, const char *symbol);
Span scan_peek_name(const ExpressionParser *parser);
bool scan_take_word(ExpressionParser *parser, const char *word);

/* Whether the next token is a name, other than an infix keyword such as `is`. */
bool scan_sees_identifier(const ExpressionParser *parser);

/* Takes such a name, without any `@`. */
Span scan_take_identifier(ExpressionParser *parser);

/* What follows the bracket that closes the one at the start of the text. */
Span scan_after_brackets(const ExpressionParser *parser);

/* A precedence of zero asks for a unary operator. */
Operator scan_take_operator(ExpressionParser *parser, int least_precedence);

/* Backtracks to `before` unless `was_right`. Discarded nodes still count towards the limit. */
bool scan_take_back_unless(ExpressionParser *parser, const ExpressionParser *before,
                           bool was_right);

/* The node's text starts with that of `left`, or else here. */
Node *node_begin(ExpressionParser *parser, NodeKind kind, const Node *left);
Node *node_end(const ExpressionParser *parser, Node *node);

/* Operators (parser.c). */
Node *rule_expression(ExpressionParser *parser);
Node *rule_binary(ExpressionParser *parser, int least_precedence);

/* Names and types (parse_types.c). */
Node *rule_name(ExpressionParser *parser, const Node *owner, bool is_in_type);
Node *rule_plain_type(ExpressionParser *parser, bool may_be_nullable);
Node *rule_ranks(ExpressionParser *parser, const Node *element);
Node *rule_type(ExpressionParser *parser, bool may_be_nullable);

/* Operands, and arguments up to their closing bracket (parse_operands.c). */
Node *rule_primary(ExpressionParser *parser);
Node *rule_list(ExpressionParser *parser, Node *node, const char *closer);

/* Both brackets, and between them items that are separated by commas. One may follow the last. */
Node *rule_items(ExpressionParser *parser, NodeKind kind, Node *(*rule)(ExpressionParser *),
                 const char brackets[static 2]);

/* `Type name` or `var name`, without a value. */
bool sees_declaration(const ExpressionParser *parser);
Node *rule_declaration(ExpressionParser *parser);

/* Strings with holes, and raw ones (parse_strings.c). Null if there is none. */
Node *rule_string(ExpressionParser *parser);

/* What makes an object (parse_creation.c). The first two start after their keyword. */
void rule_new(ExpressionParser *parser, Node *node);
void rule_stackalloc(ExpressionParser *parser, Node *node);
Node *rule_initialiser(ExpressionParser *parser);
Node *rule_collection(ExpressionParser *parser);

/* What follows `is` and `switch` (parse_patterns.c). */
Node *rule_pattern(ExpressionParser *parser);
Node *rule_switch(ExpressionParser *parser, const Node *subject);

/* Each gives null if the text does not start with its form (parse_lambdas.c, parse_queries.c). */
Node *rule_lambda(ExpressionParser *parser);
Node *rule_query(ExpressionParser *parser);

/* parse_statements.c */
Node *rule_block(ExpressionParser *parser);
Node *rule_initial_value(ExpressionParser *parser, const Node *declaration);
