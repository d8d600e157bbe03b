#include "inline/language.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    DEEPEST_INTERPOLATION = 64,
    RAW_QUOTES = 3,
};

Language language_of_path(Span path)
{
    static const char *const extensions[] = {[LANGUAGE_NONE] = "",
                                             [LANGUAGE_CSHARP] = ".cs .csx",
                                             [LANGUAGE_BASIC] = ".vb",
                                             [LANGUAGE_FSHARP] = ".fs .fsx"};
    Span extension = span_skip(path, span_find_last(path, '.'));
    for (Language language = 0; language < COUNT_OF(extensions); language++)
        if (language_finds(LANGUAGE_BASIC, extension, extensions[language]))
            return language;
    return LANGUAGE_NONE;
}

bool language_equates(Language language, Span a, Span b)
{
    return language == LANGUAGE_BASIC ? span_equal_in_any_case(a, b) : span_equal(a, b);
}

bool language_finds(Language language, Span word, const char *choices)
{
    for (Span rest = span_of(choices); rest.size;)
        if (language_equates(language, span_split(&rest, ' '), word))
            return true;
    return false;
}

size_t language_line_ending_size(Language language, Span text)
{
    return text_ending_size(text, language == LANGUAGE_FSHARP ? ENDINGS_FSHARP : ENDINGS_ROSLYN);
}

size_t language_space_size(Language language, Span text)
{
    if (language_line_ending_size(language, text))
        return 0;
    return isspace(span_at(text, 0)) ? 1 : text_pasted_space_size(text);
}

size_t language_name_size(Language language, Span text)
{
    size_t size = 0;
    if (language == LANGUAGE_FSHARP && span_starts_with(text, SPAN("``")))
        return MINIMUM(span_search(span_skip(text, 2), SPAN("``")) + 4, text.size);
    for (uint8_t byte; (byte = span_at(text, size)); size++) {
        bool is_prime = language == LANGUAGE_FSHARP && size && byte == '\'';
        if (!(isalnum(byte) || byte == '_' || byte >= 0x80 || is_prime) ||
            language_line_ending_size(language, span_skip(text, size)) ||
            language_space_size(language, span_skip(text, size)))
            break;
    }
    return size;
}

size_t language_line_size(Language language, Span text)
{
    size_t size = 0;
    while (size < text.size && !language_line_ending_size(language, span_skip(text, size)))
        size++;
    return size;
}

/* F# block comments nest, and string literals count within them. `(*)` is an operator. */
static size_t fsharp_comment_size(Span text)
{
    Span rest = text;
    size_t depth = 0;
    do {
        if (depth && span_take(&rest, SPAN("(*)")))
            continue;
        if (span_take(&rest, SPAN("(*")))
            depth++;
        else if (span_take(&rest, SPAN("*)")))
            depth--;
        else if (span_at(rest, 0) == '$')
            rest = span_skip(rest, 1);
        else
            rest = span_skip(rest, MAXIMUM(language_literal_size(LANGUAGE_FSHARP, rest), 1));
    } while (depth && rest.size);
    return text.size - rest.size;
}

size_t language_comment_size(Language language, Span text)
{
    if (language == LANGUAGE_BASIC) {
        Span word = span_make(text.data, language_name_size(language, text));
        bool opens = span_at(text, 0) == '\'' || language_finds(language, word, "REM");
        return opens ? language_line_size(language, text) : 0;
    }
    if (span_starts_with(text, SPAN("//")))
        return language_line_size(language, text);
    if (language == LANGUAGE_CSHARP && span_starts_with(text, SPAN("/*")))
        return MINIMUM(span_search(span_skip(text, 2), SPAN("*/")) + 4, text.size);
    if (language == LANGUAGE_FSHARP && span_starts_with(text, SPAN("(*")) &&
        span_at(text, 2) != ')')
        return fsharp_comment_size(text);
    return 0;
}

typedef struct Quoting {
    Language language;
    size_t quotes;  /* The number of quotes that ends the string. */
    size_t dollars; /* The number of braces that starts interpolated code. */
    bool is_verbatim;
    unsigned depth;
} Quoting;

static size_t run_of(Span text, uint8_t byte)
{
    size_t size = 0;
    while (span_at(text, size) == byte)
        size++;
    return size;
}

static size_t string_size(Quoting quoting, Span text);

/* In F#, `'a` is a type variable, and `'a'` a character. */
static size_t character_size(Language language, Span text)
{
    if (language == LANGUAGE_BASIC || span_at(text, 0) != '\'')
        return 0;
    size_t size = span_at(text, 1) == '\\' ? 3 : 2;
    while (span_at(text, 1) == '\\' ? isxdigit(span_at(text, size)) : span_at(text, size) >= 0x80)
        size++;
    return span_at(text, size) == '\'' ? size + 1 : 0;
}

/* Stops at the brace that closes the interpolation. A format specifier after a colon is not
 * code. */
static Span skip_interpolated_code(Quoting outer, Span text)
{
    Language language = outer.language;
    for (size_t depth = 0; text.size && (depth || text.data[0] != '}');) {
        if (span_take(&text, SPAN("::")))
            continue;
        if (!depth && text.data[0] == ':' && language != LANGUAGE_FSHARP)
            return span_skip(text, span_find(text, '}'));
        size_t size = string_size((Quoting){language, .depth = outer.depth + 1}, text);
        size = size ? size : character_size(language, text);
        size = size ? size : language_comment_size(language, text);
        if (!size && language_finds(language, span_make(text.data, 1), "( [ {"))
            depth++;
        else if (!size && depth && language_finds(language, span_make(text.data, 1), ") ] }"))
            depth--;
        text = span_skip(text, MAXIMUM(size, 1));
    }
    return text;
}

static Span skip_string_content(Quoting quoting, Span text)
{
    bool is_raw = quoting.quotes >= RAW_QUOTES;
    bool doubles_braces = quoting.dollars == 1 && (!is_raw || quoting.language == LANGUAGE_FSHARP);
    while (text.size) {
        size_t quotes = run_of(text, '"'), braces = run_of(text, '{');
        if (quoting.is_verbatim && quotes % 2 == 0)
            text = span_skip(text, quotes);
        else if (quotes >= quoting.quotes)
            return span_skip(text, quoting.is_verbatim ? quotes : quoting.quotes);
        if (quoting.is_verbatim && quotes)
            continue;
        bool escapes = span_at(text, 0) == '\\' && !quoting.is_verbatim && !is_raw;
        text = span_skip(text, escapes ? 2 : MAXIMUM(MAXIMUM(quotes, braces), 1));
        if (quoting.dollars && (doubles_braces ? braces % 2 : braces >= quoting.dollars))
            text = skip_interpolated_code(quoting, text);
    }
    return text;
}

static size_t string_size(Quoting quoting, Span text)
{
    Span rest = text;
    quoting.is_verbatim = span_take(&rest, SPAN("@"));
    quoting.dollars = run_of(rest, '$');
    rest = span_skip(rest, quoting.dollars);
    quoting.is_verbatim |= span_take(&rest, SPAN("@")) || quoting.language == LANGUAGE_BASIC;
    quoting.quotes = run_of(rest, '"');
    if (!quoting.quotes || quoting.depth > DEEPEST_INTERPOLATION)
        return 0;
    if (quoting.is_verbatim || quoting.quotes < RAW_QUOTES)
        quoting.quotes = 1;
    else if (quoting.language == LANGUAGE_FSHARP)
        quoting.quotes = RAW_QUOTES;
    return text.size - skip_string_content(quoting, span_skip(rest, quoting.quotes)).size;
}

size_t language_literal_size(Language language, Span text)
{
    size_t size = string_size((Quoting){.language = language}, text);
    return size ? size : character_size(language, text);
}
