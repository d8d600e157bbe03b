/* What the files of the parser share. After a failure it sees only the end of the text, so its
 * rules need no checks. */
#pragma once

#include "debug/expressions/syntax.h"

typedef struct ExpressionParser {
    Session *session;
    Span rest;           /* From the next token on. */
    const uint8_t *done; /* The end of the previous token. */
    unsigned nodes, most_nodes;
    Grammar grammar;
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
Node *rule_type(ExpressionParser *parser, bool may_be_nullable);

/* Refuses the `*)` that ends a pointer type in a cast or in `sizeof`. */
void refuse_pointer_type(ExpressionParser *parser);

/* Operands, and arguments up to their closing bracket (parse_operands.c). */
Node *rule_primary(ExpressionParser *parser);
Node *rule_list(ExpressionParser *parser, Node *node, const char *closer);

/* What follows `is` (parse_patterns.c). */
Node *rule_pattern(ExpressionParser *parser);
