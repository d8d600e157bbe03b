#include "debug/expressions/template.h"

#include "debug/expressions/evaluate.h"

enum {
    DEEPEST_DISPLAY = 3,
    MOST_EXPRESSIONS = 1000, /* What each needs stays in memory until the program runs again. */
};

/* Visual Studio's other format specifiers are accepted and ignored. */
ValueStyle style_take(Span *expression, ValueStyle style)
{
    static const char *const known[] = {"nq",  "h",  "x",      "d",       "raw",
                                        "nse", "ac", "hidden", "results", "text"};
    for (;;) {
        size_t comma = span_find_last(*expression, ',');
        Span word = span_trim(span_skip(*expression, comma + 1));
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(known); i++)
            is_known |= span_is(word, known[i]);
        if (!is_known)
            return style;
        style.without_quotes |= span_is(word, "nq");
        style.in_hexadecimal |= span_is(word, "h") || span_is(word, "x");
        style.is_raw |= span_is(word, "raw");
        style.is_verbatim |= span_is(word, "text");
        style.shows_results |= span_is(word, "results");
        style.shows_hidden |= span_is(word, "hidden");
        style.always_calculates |= span_is(word, "ac");
        expression->size = comma;
    }
}

/* Removes the text up to the closing brace, which may also stand in a string or close an array. */
static Span take_expression(Span *template)
{
    size_t size = 0;
    uint8_t quote = 0;
    for (int depth = 0; size < template->size; size++) {
        uint8_t character = template->data[size];
        if (quote && character == '\\')
            size++;
        else if (quote ? character == quote : character == '"' || character == '\'')
            quote = quote ? 0 : character;
        else if (!quote && (depth += (character == '{') - (character == '}')) < 0)
            break;
    }
    Span expression = span_make(template->data, MINIMUM(size, template->size));
    *template = span_skip(*template, size + 1);
    return expression;
}

static bool expand_expression(const Context *context, Buffer *text, Span expression,
                              ValueStyle style)
{
    style = style_take(&expression, style);
    Value value;
    Error error;
    Context reading = *context;
    reading.never_assigns = true;
    if (!evaluate(&reading, expression, &value, &error)) {
        buffer_format(text, "<%s>", error.message);
        return false;
    }
    value_spell(context, text, &value, style);
    return true;
}

static bool fail_too_many(Buffer *text)
{
    buffer_format(text, "<a text may have at most %d expressions>", MOST_EXPRESSIONS);
    return false;
}

static bool expand(const Context *context, Buffer *text, Span template, ValueStyle style)
{
    bool is_whole = true;
    for (size_t expressions = 0; template.size;) {
        uint8_t first = template.data[0], second = span_at(template, 1);
        bool is_escaped = (second == '{' || second == '}') && (first == '\\' || first == second);
        template = span_skip(template, 1 + is_escaped);
        if (is_escaped || first != '{')
            buffer_char(text, is_escaped ? second : first);
        else if (++expressions <= MOST_EXPRESSIONS)
            is_whole &= expand_expression(context, text, take_expression(&template), style);
        else
            return fail_too_many(text);
    }
    return is_whole;
}

bool template_expand_message(const Context *context, Buffer *text, Span template)
{
    return expand(context, text, template, (ValueStyle){DETAIL_NORMAL, .without_quotes = true});
}

bool template_expand_for(const Context *context, Buffer *text, const Value *self, Span template)
{
    Context inner = *context;
    inner.self = self;
    if (++inner.depth <= DEEPEST_DISPLAY && self->type)
        return expand(&inner, text, template, (ValueStyle){.detail = DETAIL_ROW});
    buffer_text(text, "...");
    return true;
}
