#include "syntax/markup.h"

#include "base/unicode.h"
#include "syntax/lexicon.h"

typedef enum Role {
    ROLE_PLAIN,
    ROLE_KEYWORD,
    ROLE_COMMENT,
    ROLE_STRING,
    ROLE_COUNT
} Role;

static void escape_html(Buffer *output, Span text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t character = text.data[i];
        if (character == '<' || character == '>' || character == '&')
            buffer_text(output, character == '<' ? "&lt;" : character == '>' ? "&gt;" : "&amp;");
        else
            buffer_char(output, character);
    }
}

static void escape_rtf(Buffer *output, Span text)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    if (!utf8_to_utf16(&units, text))
        buffer_u16(&units, '?');
    for (size_t i = 0; i < units.size; i += 2) {
        uint16_t unit = load_u16(units.data + i);
        if (unit == '\n')
            buffer_text(output, "\\par\n");
        else if (unit == '\\' || unit == '{' || unit == '}')
            buffer_format(output, "\\%c", unit);
        else if (unit > '~')
            buffer_format(output, "\\u%d?", (int16_t)unit);
        else
            buffer_char(output, unit);
    }
}

static const struct {
    void (*escape)(Buffer *output, Span text);
    const char *before_title, *after_title, *ending;
    const char *openings[ROLE_COUNT], *closing;
} markups[] = {
    [MARKUP_TERMINAL] =
        {buffer_add, NULL, NULL, "", {NULL, "\x1B[34m", "\x1B[32m", "\x1B[31m"}, "\x1B[m"},
    [MARKUP_HTML] =
        {escape_html,
         "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"><title>",
         "</title>\n<style>.k{color:navy;font-weight:bold}.c{color:green}.s{color:maroon}</"
         "style>\n</head><body><pre>\n",
         "</pre></body></html>\n",
         {NULL, "<span class=\"k\">", "<span class=\"c\">", "<span class=\"s\">"},
         "</span>"},
    [MARKUP_RTF] = {escape_rtf,
                    "{\\rtf1\\ansi{\\fonttbl{\\f0\\fmodern Courier New;}}"
                    "{\\colortbl;\\red0\\green0\\blue128;\\red0\\green128\\blue0;"
                    "\\red128\\green0\\blue0;}{\\info{\\title ",
                    "}}\\f0\\fs20\n",
                    "}\n",
                    {NULL, "{\\cf1\\b ", "{\\cf2 ", "{\\cf3 "},
                    "}"},
};

void markup_begin(Markup markup, Buffer *output, Span title)
{
    if (!markups[markup].before_title)
        return;
    buffer_text(output, markups[markup].before_title);
    markups[markup].escape(output, title);
    buffer_text(output, markups[markup].after_title);
}

void markup_end(Markup markup, Buffer *output)
{
    if (markup)
        buffer_text(output, markups[markup].ending);
}

static size_t quotation_size(Span text)
{
    size_t size = 1;
    while (size < text.size && text.data[size] != text.data[0])
        size += text.data[size] == '\\' ? 2 : 1;
    return MINIMUM(size + 1, text.size);
}

static size_t word_size(Span text)
{
    size_t size = 0;
    while (size < text.size &&
           (character_is(text.data[size], CHARACTER_IN_NAME) || text.data[size] == '.'))
        size++;
    return size;
}

/* Returns the size of the first lexeme of a non-empty text, and sets its role. */
static size_t classify(Span text, Role *role)
{
    size_t size = word_size(text);
    *role = ROLE_PLAIN;
    if (size) {
        *role = lexicon_find(lexicon_get(), span_make(text.data, size)) ? ROLE_KEYWORD : ROLE_PLAIN;
    } else if (span_starts_with(text, SPAN("//")) || span_starts_with(text, SPAN("/*"))) {
        *role = ROLE_COMMENT;
        size = text.data[1] == '/' ? span_find(text, '\n')
                                   : MINIMUM(span_find(span_skip(text, 2), '/') + 3, text.size);
    } else if (text.data[0] == '"' || text.data[0] == '\'') {
        *role = text.data[0] == '"' ? ROLE_STRING : ROLE_PLAIN;
        size = quotation_size(text);
    }
    return MAXIMUM(size, 1);
}

void markup_text(Markup markup, Buffer *output, Span text)
{
    for (size_t size; text.size; text = span_skip(text, size)) {
        Role role;
        size = classify(text, &role);
        buffer_text(output, role ? markups[markup].openings[role] : "");
        markups[markup].escape(output, span_make(text.data, size));
        buffer_text(output, role ? markups[markup].closing : "");
    }
}
