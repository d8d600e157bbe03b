#include "base/shell_words.h"

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/path.h"

static bool leads_to_double_quote(Cursor rest)
{
    while (cursor_peek(&rest) == '\\')
        cursor_u8(&rest);
    return cursor_peek(&rest) == '"';
}

/* Where backslashes separate the names in a path, they escape only before a double quote. */
static bool is_escape(uint8_t character, uint8_t quote, const Cursor *rest)
{
    return character == '\\' && quote != '\'' && cursor_remaining(rest) &&
           (!path_is_separator(character) || leads_to_double_quote(*rest));
}

static bool take_quoted_word(Cursor *line, Buffer *word, Error *error)
{
    uint8_t quote = 0;
    while (cursor_remaining(line) && (quote || !isspace(cursor_peek(line)))) {
        uint8_t character = cursor_u8(line);
        if (is_escape(character, quote, line))
            buffer_char(word, cursor_u8(line));
        else if (quote ? character == quote : character == '"' || character == '\'')
            quote = quote ? 0 : character;
        else
            buffer_char(word, character);
    }
    while (isspace(cursor_peek(line)))
        cursor_u8(line);
    return !quote || FAIL(error, "the arguments lack a closing %c", quote);
}

const char **shell_words(Arena *arena, Span text, Error *error)
{
    const char **words = ARENA_NEW(arena, const char *, text.size + 1);
    size_t count = 0;
    for (Cursor line = cursor_over(span_trim(text)); cursor_remaining(&line);) {
        CLEANUP(buffer_deinit) Buffer word = {0};
        if (!take_quoted_word(&line, &word, error))
            return NULL;
        words[count++] = arena_string(arena, buffer_span(&word));
    }
    return words;
}
