/* Interpolated strings and raw strings. */
#include "base/unicode.h"
#include "debug/expressions/syntax/parser.h"
#include "debug/session/session_private.h"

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
    bool was_in_query = parser->in_query;
    parser->in_query = false;
    hole->left = rule_expression(parser);
    parser->in_query = was_in_query;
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

typedef struct RawString {
    size_t dollars, quotes;
    Span indent;        /* Of the closing quotes, if the string has several lines. */
    const uint8_t *end; /* Of the content. */
} RawString;

static size_t count_leading(Span text, uint8_t character)
{
    size_t count = 0;
    while (count < text.size && text.data[count] == character)
        count++;
    return count;
}

/* Finds the content, and moves to its start. The line breaks next to the quotes are not part of it.
 */
static bool measure_raw(ExpressionParser *parser, RawString *raw, Span *after)
{
    Span quotes = span_make(parser->rest.data + raw->dollars, raw->quotes);
    Span content = span_skip(parser->rest, raw->dollars + raw->quotes);
    size_t size = span_search(content, quotes);
    if (size == content.size)
        return false;
    *after = span_make(content.data + size, content.size - size);
    content.size = size;
    size_t first = span_find(content, '\n'), last = span_find_last(content, '\n');
    if (first < last && !span_trim(span_make(content.data, first)).size) {
        raw->indent = span_skip(content, last + 1);
        content =
            span_make(content.data + first + 1,
                      last - first - 1 - (last > first + 1 && content.data[last - 1] == '\r'));
        span_take(&content, raw->indent);
    }
    raw->end = content.data + content.size;
    parser->rest = span_make(content.data, (size_t)(after->data + after->size - content.data));
    return content.data;
}

/* A hole starts at the last braces of a run that is as long as the dollars, or longer. */
static bool sees_raw_hole(const ExpressionParser *parser, const RawString *raw)
{
    return raw->dollars && count_leading(parser->rest, '{') == raw->dollars;
}

static Node *parse_raw_characters(ExpressionParser *parser, const RawString *raw)
{
    Node *node = node_begin(parser, NODE_LITERAL, NULL);
    CLEANUP(buffer_deinit) Buffer text = {0};
    while (parser->rest.size && parser->rest.data < raw->end && !sees_raw_hole(parser, raw)) {
        buffer_u8(&text, parser->rest.data[0]);
        parser->rest = span_skip(parser->rest, 1);
        if (text.data[text.size - 1] == '\n')
            span_take(&parser->rest, raw->indent);
    }
    node->literal = value_of_text(parser->session, buffer_span(&text));
    node->literal.is_constant = true;
    return node;
}

static void parse_raw_parts(ExpressionParser *parser, const RawString *raw, Node *text)
{
    while (!parser->failed) {
        Node *part = parse_raw_characters(parser, raw);
        LIST_APPEND(&text->list, part);
        if (!parser->rest.size || parser->rest.data >= raw->end)
            return;
        parser->rest = span_skip(parser->rest, raw->dollars - 1);
        part = parse_hole(parser, true);
        LIST_APPEND(&text->list, part);
        if (count_leading(parser->rest, '}') < raw->dollars - 1)
            scan_fail(parser, "'}'");
        parser->rest = span_skip(parser->rest, raw->dollars - 1);
    }
}

static Node *parse_raw(ExpressionParser *parser, RawString raw)
{
    Node *text = node_begin(parser, NODE_TEXT, NULL);
    Span after;
    if (!measure_raw(parser, &raw, &after))
        scan_fail(parser, "a raw string with its closing quotes");
    parse_raw_parts(parser, &raw, text);
    if (parser->failed)
        return text;
    parser->rest = after;
    scan_advance(parser, raw.quotes);
    if (!raw.dollars) {
        text->literal = text->list.first->literal;
        text->list = (__typeof__(text->list)){0};
        text->kind = scan_take_word(parser, "u8") ? NODE_UTF8 : NODE_LITERAL;
    }
    return node_end(parser, text);
}

Node *rule_string(ExpressionParser *parser)
{
    RawString raw = {.dollars = count_leading(parser->rest, '$')};
    raw.quotes = count_leading(span_skip(parser->rest, raw.dollars), '"');
    if (raw.quotes >= 3)
        return parse_raw(parser, raw);
    return scan_sees(parser, "$\"") || scan_sees(parser, "$@\"") || scan_sees(parser, "@$\"")
               ? parse_interpolation(parser)
               : NULL;
}
