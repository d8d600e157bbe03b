#include "os/windows/command_line.h"

#define BLANKS " \t"

/* Backslashes escape each other and a quote, but only where they come before one. Within quotes,
 * two quotes stand for one. In the program's name, nothing is escaped. */
static const char *take_word(const char *next, bool is_program, Buffer *word)
{
    for (bool is_quoted = false; *next && (is_quoted || !strchr(BLANKS, *next));) {
        size_t backslashes = is_program ? 0 : strspn(next, "\\");
        if (next[backslashes] != '"') {
            buffer_char(word, *next++);
            continue;
        }
        buffer_fill(word, '\\', backslashes / 2);
        next += backslashes + 1;
        bool is_doubled = backslashes % 2 == 0 && is_quoted && !is_program && *next == '"';
        next += is_doubled;
        if (backslashes % 2 || is_doubled)
            buffer_char(word, '"');
        else
            is_quoted = !is_quoted;
    }
    return next;
}

const char **command_line_split(Arena *arena, const char *line)
{
    const char **words = ARENA_NEW(arena, const char *, strlen(line) / 2 + 2);
    for (size_t count = 0; *(line += strspn(line, BLANKS)); count++) {
        CLEANUP(buffer_deinit) Buffer word = {0};
        line = take_word(line, !count, &word);
        words[count] = arena_string(arena, buffer_span(&word));
    }
    return words;
}

static void add_quoted(Buffer *line, const char *word)
{
    buffer_char(line, '"');
    for (size_t backslashes = 0;; word++) {
        if (!*word || *word == '"')
            buffer_fill(line, '\\', backslashes + (*word == '"'));
        buffer_char(line, *word ? *word : '"');
        if (!*word)
            return;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
}

void command_line_join(Buffer *line, const char *const *words)
{
    for (const char *const *word = words; *word; word++) {
        buffer_text(line, word == words ? "" : " ");
        if (**word && !strpbrk(*word, BLANKS "\"\n"))
            buffer_text(line, *word);
        else
            add_quoted(line, *word);
    }
}
