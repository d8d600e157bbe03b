#include "text/asm/parse/lexer.h"

#include "base/text.h"
#include "base/unicode.h"
#include "syntax/note.h"
#include "text/asm/parse/scan.h"

enum {
    LONGEST_STATEMENT = 8192
};

static Span span_between(TextPlace start, TextPlace end)
{
    return span_make(start, (size_t)(end - start));
}

/* Null if the comment is never closed. */
static TextPlace block_comment_end(TextPlace next, TextPlace end)
{
    for (next += 2; end - next >= 2; next++)
        if (next[0] == '*' && next[1] == '/')
            return next + 2;
    return NULL;
}

/* The place after the closing quote, or null. Within quotes, a lone CR is an ordinary character,
 * and an LF may only follow a backslash. */
static TextPlace quotation_end(TextPlace next, TextPlace end)
{
    for (uint8_t quote = *next++; next < end && *next != '\n'; next++) {
        if (*next == quote)
            return next + 1;
        if (*next == '\\' && end - next > 1)
            next += end - next > 2 && next[1] == '\r' && next[2] == '\n' ? 2 : 1;
    }
    return NULL;
}

/* Where the words of a note start, or null if this is another comment. */
static TextPlace note_start(TextPlace next, TextPlace end)
{
    Span rest = span_between(next, end);
    if (!span_take(&rest, span_make(NOTE_MARK, strlen(NOTE_MARK) - strlen(" "))))
        return NULL;
    return span_at(rest, 0) == ' ' || text_pasted_space_size(rest) ? rest.data : NULL;
}

/* Skips comments and spaces, non-ASCII too. Stops at a note, and at an unclosed comment. */
static TextPlace skip_comments(TextPlace next, TextPlace end)
{
    for (;;) {
        next = scan_spaces(next, end);
        if (end - next < 2 || (next[0] != '/' && next[0] < 0x80))
            return next;
        TextPlace after = next[0] != '/' ? next + text_pasted_space_size(span_between(next, end))
                          : next[1] == '/' && !note_start(next, end) ? scan_line(next, end)
                          : next[1] == '*'                           ? block_comment_end(next, end)
                                                                     : NULL;
        if (!after || after == next)
            return next;
        next = after;
    }
}

ALWAYS_INLINE TextPlace skip_any_comments(TextPlace next, TextPlace end)
{
    return next < end && (*next == '/' || *next >= 0x80) ? skip_comments(next, end) : next;
}

/* The size of a character beyond ASCII, if that can be part of a name; or zero. */
static size_t wide_letter_size(TextPlace next, TextPlace end)
{
    Span rest = span_between(next, end);
    uint32_t character;
    bool separates = text_pasted_space_size(rest) || text_ending_size(rest, ENDINGS_ROSLYN);
    return span_at(rest, 0) < 0x80 || separates ? 0 : utf8_decode(rest, &character);
}

static TextPlace wide_word_end(TextPlace next, TextPlace end)
{
    for (size_t size; (size = wide_letter_size(next, end));)
        next = scan_word(next + size, end);
    return next;
}

ALWAYS_INLINE TextPlace word_end(TextPlace next, TextPlace end)
{
    next = scan_word(next, end);
    return next < end && *next >= 0x80 ? wide_word_end(next, end) : next;
}

static bool continues_name(TextPlace next, TextPlace end)
{
    return next < end && character_is(*next, CHARACTER_IN_NAME) &&
           (*next < 0x80 || wide_letter_size(next, end));
}

static void take(Lexer *lexer, Symbol symbol, TextPlace start, TextPlace end)
{
    lexer->now.symbol = symbol;
    lexer->now.text = span_between(start, end);
    lexer->next = end;
}

static void take_invalid(Lexer *lexer, TextPlace start, TextPlace end, const char *problem)
{
    take(lexer, SYMBOL_INVALID, start, end);
    lexer->now.problem = problem;
}

static void take_stray_character(Lexer *lexer, TextPlace start)
{
    uint32_t character;
    size_t size = utf8_decode(span_between(start, lexer->end), &character);
    take_invalid(lexer, start, start + MAXIMUM(size, 1),
                 size ? "this control character cannot stand in IL text" : "this" NOT_UTF8);
}

/* Some mnemonics end in a dot, but no name does. */
ALWAYS_INLINE void take_word(Lexer *lexer, TextPlace start)
{
    TextPlace end = word_end(start, lexer->end);
    WordMeaning meaning = lexicon_find(lexer->lexicon, span_between(start, end));
    if (!meaning && end[-1] == '.') {
        while (end[-1] == '.')
            end--;
        meaning = lexicon_find(lexer->lexicon, span_between(start, end));
    }
    take(lexer, meaning ? meaning : SYMBOL_NAME, start, end);
}

static TextPlace digits_end(TextPlace next, TextPlace end)
{
    while (next < end && character_is(*next, CHARACTER_DIGIT))
        next++;
    return next;
}

/* The end of the fraction and the exponent that follow the digits of a number, if any do. */
static TextPlace float_end(TextPlace next, TextPlace end)
{
    if (next < end && *next == '.' && !(end - next > 1 && next[1] == '.'))
        next = digits_end(next + 1, end);
    if (end - next > 1 && (*next == 'e' || *next == 'E')) {
        TextPlace digits = next + 1 + (next[1] == '+' || next[1] == '-');
        if (digits_end(digits, end) > digits)
            next = digits_end(digits, end);
    }
    return next;
}

/* As in C, a leading zero makes a number octal. */
static void take_number(Lexer *lexer, TextPlace start)
{
    TextPlace next = start + (*start == '-'), end = lexer->end;
    unsigned radix = end - next > 1 && next[0] == '0' ? ((next[1] | ' ') == 'x' ? 16 : 8) : 10;
    TextPlace whole_end = digits_end(next, end);
    if (radix != 16 && float_end(whole_end, end) > whole_end) {
        take(lexer, SYMBOL_FLOAT, start, float_end(whole_end, end));
        return;
    }
    TextPlace digits = next += radix == 16 ? 2 : 0;
    uint64_t value = 0;
    bool overflowed = false;
    for (; next < end && (unsigned)hex_digit_value(*next) < radix; next++) {
        overflowed |= __builtin_mul_overflow(value, radix, &value);
        overflowed |= __builtin_add_overflow(value, (unsigned)hex_digit_value(*next), &value);
    }
    if (next == digits || continues_name(next, end)) {
        take_invalid(lexer, start, word_end(next, end),
                     radix == 8 && whole_end > next ? "a number that starts with 0 is octal"
                                                    : "this is not a number");
    } else {
        take(lexer, SYMBOL_INTEGER, start, next);
        lexer->now.overflowed = overflowed || (*start == '-' && value > (uint64_t)INT64_MAX + 1);
        lexer->now.number = *start == '-' ? 0 - value : value;
    }
}

/* A dot may start a directive or a number, or join a quoted name to the next part. */
static void take_dot(Lexer *lexer, TextPlace start)
{
    Span rest = span_between(start, lexer->end);
    bool joins = start == lexer->next && lexer->now.symbol == SYMBOL_QUOTED_NAME;
    TextPlace end = word_end(start, lexer->end);
    WordMeaning directive = joins ? 0 : lexicon_find(lexer->lexicon, span_between(start, end));
    if (directive)
        take(lexer, directive, start, end);
    else if (span_starts_with(rest, SPAN("...")))
        take(lexer, SYMBOL_ELLIPSIS, start, start + 3);
    else if (rest.size > 1 && character_is(start[1], CHARACTER_DIGIT))
        take_number(lexer, start);
    else if (start != lexer->next && end > start + 1)
        take_invalid(lexer, start, end, "this is not a directive");
    else
        take(lexer, '.', start, start + 1);
}

static void take_quoted(Lexer *lexer, TextPlace start)
{
    TextPlace end = quotation_end(start, lexer->end);
    if (end)
        take(lexer, *start == '"' ? SYMBOL_STRING : SYMBOL_QUOTED_NAME, start, end);
    else
        take_invalid(lexer, start, scan_line(start, lexer->end), "the closing quote is missing");
}

static void take_other(Lexer *lexer, TextPlace start)
{
    uint8_t first = *start, second = lexer->end - start > 1 ? start[1] : 0;
    if (first == '.')
        take_dot(lexer, start);
    else if (first == '"' || first == '\'')
        take_quoted(lexer, start);
    else if (character_is(first == '-' ? second : first, CHARACTER_DIGIT))
        take_number(lexer, start);
    else if (first == ':' && second == ':')
        take(lexer, SYMBOL_DOUBLE_COLON, start, start + 2);
    else if (first == '/' && second == '/')
        take(lexer, SYMBOL_NOTE, start, scan_line(start, lexer->end));
    else if (first == '/' && second == '*')
        take_invalid(lexer, start, lexer->end, "this comment is never closed");
    else if (first > ' ' && first < 0x7F)
        take(lexer, first, start, start + 1);
    else if (wide_letter_size(start, lexer->end))
        take_word(lexer, start);
    else
        take_stray_character(lexer, start);
}

ALWAYS_INLINE bool starts_word(TextPlace next, TextPlace end)
{
    return next < end && character_is(*next, CHARACTER_STARTS_NAME);
}

NEVER_INLINE void take_any(Lexer *lexer, TextPlace next)
{
    TextPlace start = skip_any_comments(next, lexer->end);
    if (starts_word(start, lexer->end))
        take_word(lexer, start);
    else if (start == lexer->end)
        take(lexer, SYMBOL_END, start, start);
    else
        take_other(lexer, start);
}

NEVER_INLINE void take_known_word(Lexer *lexer, TextPlace start, TextPlace end)
{
    WordMeaning meaning = lexicon_find(lexer->lexicon, span_between(start, end));
    take(lexer, meaning ? meaning : SYMBOL_NAME, start, end);
}

/* Nearly all lexemes are plain words, or punctuation that starts nothing longer. */
void lexer_advance(Lexer *lexer)
{
    lexer->previous_end = lexer->next;
    TextPlace end = lexer->end, start = scan_spaces(lexer->next, end), stop;
    if (start < end && character_is(*start, CHARACTER_ALONE))
        take(lexer, *start, start, start + 1);
    else if (!starts_word(start, end) || (stop = scan_word(start, end)) == end || *stop >= 0x80 ||
             stop[-1] == '.')
        take_any(lexer, start);
    else if (lexicon_excludes(*start))
        take(lexer, SYMBOL_NAME, start, stop);
    else
        take_known_word(lexer, start, stop);
}

void lexer_init(Lexer *lexer, Span text)
{
    *lexer = (Lexer){lexicon_get(), text.data, text.data + text.size, .previous_end = text.data};
    lexer_advance(lexer);
}

Span lexer_rest_of_statement(const Lexer *lexer)
{
    TextPlace start = lexer->now.text.data, end = start;
    TextPlace limit = start + MINIMUM(lexer->end - start, LONGEST_STATEMENT);
    for (TextPlace next = start; next < limit && (next == start || end[-1] == ','); next++) {
        end = next = scan_line(next, limit);
        while (end > start && character_is(end[-1], CHARACTER_SPACE))
            end--;
    }
    return span_between(start, limit < lexer->end && scan_line(end, limit) == limit ? start : end);
}

bool lexer_take_label(Lexer *lexer)
{
    Span name = lexer->now.text;
    TextPlace colon = lexer->next;
    if (lexer->now.symbol != SYMBOL_NAME || lexer->end - colon < 2 || colon[0] != ':' ||
        colon[1] == ':')
        return false;
    if (!is_plain_word(name))
        return false;
    lexer_skip_to(lexer, colon + 1);
    return true;
}

void lexer_skip_to(Lexer *lexer, TextPlace place)
{
    lexer->next = place;
    lexer_advance(lexer);
}

void lexer_read_bytes(Lexer *lexer, Buffer *bytes)
{
    for (;;) {
        TextPlace next = skip_any_comments(scan_spaces(lexer->next, lexer->end), lexer->end);
        int high = next < lexer->end ? hex_digit_value(next[0]) : -1;
        int low = lexer->end - next > 1 ? hex_digit_value(next[1]) : -1;
        if (high < 0 || (low < 0 && continues_name(next + 1, lexer->end)))
            break;
        buffer_u8(bytes, (uint32_t)(low < 0 ? high : high << 4 | low));
        lexer->next = next + (low < 0 ? 1 : 2);
    }
    lexer_advance(lexer);
}

/* The next brace that is in no comment or quotation, or the end. */
static TextPlace next_brace(TextPlace next, TextPlace end)
{
    while ((next = scan_plain(next, end)) < end && *next != '{' && *next != '}') {
        uint8_t second = end - next > 1 ? next[1] : 0;
        TextPlace after = *next != '/'    ? quotation_end(next, end)
                          : second == '/' ? scan_line(next, end)
                          : second == '*' ? block_comment_end(next, end)
                                          : NULL;
        next = after ? after : next + 1;
    }
    return next;
}

bool lexer_skip_to_block(Lexer *lexer)
{
    TextPlace brace = next_brace(lexer->now.text.data, lexer->end), before = brace;
    while (before > lexer->now.text.data && character_is(before[-1], CHARACTER_SPACE))
        before--;
    if (brace == lexer->end || *brace != '{' || before == lexer->now.text.data || before[-1] == '(')
        return false;
    lexer_skip_to(lexer, brace);
    return true;
}

Span lexer_skip_block(Lexer *lexer)
{
    TextPlace start = lexer->now.text.data, next = lexer->next, end = lexer->end;
    for (size_t depth = 1; depth && (next = next_brace(next, end)) < end; next++)
        depth += *next == '{' ? 1 : (size_t)-1;
    lexer_skip_to(lexer, next);
    return span_between(start, next);
}

static bool is_octal(Span text, size_t index)
{
    return index < text.size && text.data[index] >= '0' && text.data[index] <= '7';
}

/* `text` starts after the backslash. Returns how much of it the escape takes. */
static size_t unescape(Span text, Buffer *value)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    uint8_t first = text.data[0];
    size_t size = 1, letter = span_find(span_of(letters), first);
    if (first <= '3' && is_octal(text, 0) && is_octal(text, 1) && is_octal(text, 2)) {
        buffer_u8(value,
                  (uint32_t)((first & 7) << 6 | (text.data[1] & 7) << 3 | (text.data[2] & 7)));
        size = 3;
    } else if (first == '\n' || first == '\r') {
        while (size < text.size && character_is(text.data[size], CHARACTER_SPACE))
            size++;
    } else {
        buffer_u8(value, letters[letter] ? (uint8_t)meanings[letter] : first == '0' ? 0 : first);
    }
    return size;
}

void lexeme_unquote(const Lexeme *lexeme, Buffer *value)
{
    for (Span rest = span_make(lexeme->text.data + 1, lexeme->text.size - 2); rest.size;) {
        buffer_add(value, span_split(&rest, '\\'));
        if (rest.size)
            rest = span_skip(rest, unescape(rest, value));
    }
}

Span lexeme_note_words(const Lexeme *note)
{
    TextPlace end = note->text.data + note->text.size;
    return span_between(note_start(note->text.data, end), end);
}

bool lexer_at_line_start(const Lexer *lexer)
{
    return scan_line(lexer->previous_end, lexer->now.text.data) < lexer->now.text.data;
}
