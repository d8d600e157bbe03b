/* The tokens of an expression, and the nodes that the parser makes of them. */
#include "debug/expressions/syntax/parser.h"
#include "debug/session/session_private.h"

void scan_stop(ExpressionParser *parser)
{
    parser->failed = true;
    parser->rest = (Span){0};
}

void scan_fail(ExpressionParser *parser, const char *expected)
{
    if (!parser->failed && parser->rest.size)
        error_format(parser->error, "expected %s, not '%.*s'", expected,
                     (int)MINIMUM(parser->rest.size, 40), parser->rest.data);
    else if (!parser->failed)
        error_format(parser->error, "expected %s at the end", expected);
    scan_stop(parser);
}

void scan_refuse(ExpressionParser *parser, const char *forms)
{
    if (!parser->failed)
        error_format(parser->error, "%s are not supported", forms);
    scan_stop(parser);
}

void scan_check_assignment(ExpressionParser *parser, const char *symbol)
{
    if (!parser->grammar.never_assigns || parser->failed)
        return;
    error_format(parser->error, "'%s' would change the program, and " NEVER_ASSIGNS "%s", symbol,
                 strcmp(symbol, "=") == 0 ? "; use '==' to compare" : "");
    scan_stop(parser);
}

void scan_advance(ExpressionParser *parser, size_t size)
{
    parser->done = parser->rest.data + size;
    parser->rest = span_trim(span_skip(parser->rest, size));
}

bool scan_sees(const ExpressionParser *parser, const char *symbol)
{
    return span_starts_with(parser->rest, span_of(symbol));
}

bool scan_take(ExpressionParser *parser, const char *symbol)
{
    bool present = scan_sees(parser, symbol);
    if (present)
        scan_advance(parser, strlen(symbol));
    return present;
}

void scan_expect(ExpressionParser *parser, const char *symbol)
{
    if (!scan_take(parser, symbol))
        scan_fail(parser, arena_format(&parser->session->arena, "'%s'", symbol));
}

/* Beyond C#'s own names, those that compilers make: `<Size>k__BackingField`, `CS$<>8__locals0`,
 * and F#'s `size@` and `size'`. */
Span scan_peek_name(const ExpressionParser *parser)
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

bool scan_take_word(ExpressionParser *parser, const char *word)
{
    return span_is(scan_peek_name(parser), word) && scan_take(parser, word);
}

static bool is_among(Span word, const char *words)
{
    for (Span rest = span_of(words); rest.size;)
        if (span_equal(span_split(&rest, ' '), word))
            return true;
    return false;
}

bool scan_sees_identifier(const ExpressionParser *parser)
{
    Span name = scan_peek_name(parser);
    return name.size && !scan_sees(parser, "<") &&
           !is_among(name, "is as and or switch with when in") &&
           !(parser->in_query && is_among(name, "from let where join on equals into orderby "
                                                "ascending descending select group by"));
}

Span scan_take_identifier(ExpressionParser *parser)
{
    Span name = scan_peek_name(parser);
    if (scan_sees_identifier(parser))
        scan_advance(parser, name.size);
    else
        scan_fail(parser, "a name");
    span_take(&name, SPAN("@"));
    return name;
}

Span scan_after_brackets(const ExpressionParser *parser)
{
    Span rest = parser->rest;
    size_t size = 0;
    for (int depth = 0; size < rest.size && (depth || !size) && rest.data[size] != '"'; size++)
        depth += (rest.data[size] == '(') - (rest.data[size] == ')');
    return scan_sees(parser, "(") ? span_trim(span_skip(rest, size)) : (Span){0};
}

Operator scan_take_operator(ExpressionParser *parser, int least_precedence)
{
    for (Operator each = OPERATOR_NONE + 1; each < OPERATOR_COUNT; each++) {
        const OperatorInfo *info = &operator_infos[each];
        if ((info->precedence > 0) != (least_precedence > 0) || !scan_sees(parser, info->text))
            continue;
        bool assigns = info->precedence && !operator_compares(each) &&
                       span_at(parser->rest, strlen(info->text)) == '=';
        if (info->precedence < least_precedence || assigns)
            return OPERATOR_NONE;
        scan_take(parser, info->text);
        return each;
    }
    return OPERATOR_NONE;
}

static void count_node(ExpressionParser *parser)
{
    if (++parser->nodes > parser->most_nodes && !parser->failed) {
        scan_stop(parser);
        error_format(parser->error, "the expression is too long");
    }
}

Node *node_begin(ExpressionParser *parser, NodeKind kind, const Node *left)
{
    count_node(parser);
    Node *node = ARENA_NEW(&parser->session->arena, Node, 1);
    *node = (Node){kind, {left ? left->text.data : parser->rest.data, 0}, .left = left};
    return node;
}

Node *node_end(const ExpressionParser *parser, Node *node)
{
    if (!parser->failed)
        node->text.size = (size_t)(parser->done - node->text.data);
    return node;
}

bool scan_take_back_unless(ExpressionParser *parser, const ExpressionParser *before, bool was_right)
{
    if (parser->nodes > parser->most_nodes || (was_right && !parser->failed))
        return true;
    unsigned nodes = parser->nodes;
    *parser = *before;
    parser->nodes = nodes;
    return false;
}
