#include "patch/text/statements.h"

#include "base/digest.h"
#include "format/il/opcode.h"
#include "syntax/note.h"

/* Scanning. */

static bool is_quote(uint8_t byte)
{
    return byte == '"' || byte == '\'';
}

static bool is_in_word(uint8_t byte)
{
    return isalnum(byte) || byte >= 0x80 || (byte && strchr("_$@`?.'\"\1", byte));
}

size_t text_quoted_size(Span text)
{
    size_t size = 1;
    while (size < text.size && text.data[size] != text.data[0] && text.data[size] != '\n')
        size += text.data[size] == '\\' ? 2 : 1;
    return MINIMUM(size + (span_at(text, size) != '\n'), text.size);
}

/* A quoted text, or else one byte. */
static size_t unit_size(Span text)
{
    return is_quote(span_at(text, 0)) ? text_quoted_size(text) : 1;
}

size_t text_find_unquoted(Span text, const char *part)
{
    size_t at = 0;
    while (at < text.size && (text.data[at] != (uint8_t)*part ||
                              !span_starts_with(span_skip(text, at), span_of(part))))
        at += unit_size(span_skip(text, at));
    return at;
}

Span text_take_word(Span *text)
{
    *text = span_trim(*text);
    Span word = span_make(text->data, text_find_unquoted(*text, " "));
    *text = span_trim(span_skip(*text, word.size));
    return word;
}

void text_add_squeezed(Buffer *result, Span text)
{
    uint8_t last = 0;
    for (size_t size; text.size; text = span_skip(text, size)) {
        size = unit_size(text);
        if (text.data[0] == ' ' && !(is_in_word(last) && is_in_word(span_at(text, 1))))
            continue;
        buffer_add(result, span_make(text.data, size));
        last = text.data[size - 1];
    }
}

/* Reading. */

typedef struct StatementReader {
    Span rest;
    uint32_t line;
    Buffer text;
    int depth;      /* Of parentheses, and of the braces in a value. */
    bool has_value; /* There has been an equals sign. */
} StatementReader;

static void pass(StatementReader *reader, size_t size)
{
    for (size_t i = 0; i < size; i++)
        reader->line += reader->rest.data[i] == '\n';
    reader->rest = span_skip(reader->rest, size);
}

/* The size of the comment that starts the text; or zero. A note is no comment. */
static size_t comment_size(Span text)
{
    if (span_starts_with(text, SPAN("/*")))
        return MINIMUM(span_search(text, SPAN("*/")) + 2, text.size);
    return span_starts_with(text, SPAN("//")) && !span_starts_with(text, SPAN(NOTE_MARK))
               ? span_find(text, '\n')
               : 0;
}

/* The size of the spaces, line ends and comments that start the text. */
static size_t blank_size(Span text)
{
    size_t size = 0;
    for (size_t more = 1; more && size < text.size; size += more)
        more = isspace(text.data[size]) ? 1 : comment_size(span_skip(text, size));
    return size;
}

/* A declaration's head goes on up to its brace. */
static bool goes_on_after_line(const StatementReader *reader, uint8_t next)
{
    Span text = buffer_span(&reader->text);
    bool is_head =
        span_starts_with(text, SPAN(".method")) || span_starts_with(text, SPAN(".class"));
    return reader->depth > 0 || span_ends_with(text, SPAN("=")) ||
           (is_head && !strchr("{}./", next));
}

static bool is_block_brace(const StatementReader *reader, uint8_t byte)
{
    return (byte == '{' || byte == '}') && !reader->has_value && !reader->depth;
}

/* Says whether the statement goes on after the blanks that come next. */
static bool read_blanks(StatementReader *reader, size_t size)
{
    uint8_t next = span_at(reader->rest, size);
    bool ends_line = span_find(span_make(reader->rest.data, size), '\n') < size;
    if (!next || is_block_brace(reader, next) || (ends_line && !goes_on_after_line(reader, next)))
        return false;
    pass(reader, size);
    buffer_char(&reader->text, ' ');
    return true;
}

static void read_text(StatementReader *reader)
{
    reader->text.size = 0;
    reader->depth = reader->has_value = 0;
    if (is_block_brace(reader, span_at(reader->rest, 0)) ||
        span_starts_with(reader->rest, SPAN(NOTE_MARK))) {
        size_t size = span_at(reader->rest, 0) == '/' ? span_find(reader->rest, '\n') : 1;
        buffer_add(&reader->text, span_trim(span_make(reader->rest.data, size)));
        pass(reader, size);
        return;
    }
    while (reader->rest.size && !is_block_brace(reader, reader->rest.data[0])) {
        uint8_t byte = reader->rest.data[0];
        size_t blanks = byte <= ' ' || byte == '/' ? blank_size(reader->rest) : 0;
        if (blanks && !read_blanks(reader, blanks))
            return;
        if (blanks)
            continue;
        reader->has_value |= byte == '=';
        reader->depth += (byte == '(' || byte == '{') - (byte == ')' || byte == '}');
        size_t size = unit_size(reader->rest);
        buffer_add(&reader->text, span_make(reader->rest.data, size));
        reader->rest = span_skip(reader->rest, size);
    }
}

static Span read_label(StatementReader *reader)
{
    Span label = span_make(reader->rest.data, 0);
    while (is_in_word(span_at(reader->rest, label.size)) &&
           !is_quote(span_at(reader->rest, label.size)))
        label.size++;
    if (!label.size || span_at(reader->rest, label.size) != ':' ||
        span_at(reader->rest, label.size + 1) == ':')
        return (Span){0};
    pass(reader, label.size + 1);
    return label;
}

/* A label belongs to the instruction after it. Before anything else it stands alone. */
static bool starts_instruction(Span text)
{
    StatementReader ahead = {.rest = text};
    return (isalpha(span_at(text, 0)) && !read_label(&ahead).size) ||
           span_starts_with(text, SPAN(".emitbyte"));
}

Span statements_read(Span text, IlStatements *statements, Arena *arena)
{
    StatementReader reader = {text, .line = 1};
    for (size_t blanks; (blanks = blank_size(reader.rest)) < reader.rest.size;) {
        IlStatement statement = {.gap = span_make(reader.rest.data, blanks)};
        pass(&reader, blanks);
        statement.line = reader.line;
        statement.label = read_label(&reader);
        blanks = statement.label.size ? blank_size(reader.rest) : 0;
        if (!statement.label.size || starts_instruction(span_skip(reader.rest, blanks))) {
            pass(&reader, blanks);
            const uint8_t *start = reader.rest.data;
            read_text(&reader);
            statement.written = span_make(start, (size_t)(reader.rest.data - start));
            statement.text = arena_copy(arena, buffer_span(&reader.text));
        }
        VECTOR_PUSH(statements, statement);
    }
    buffer_deinit(&reader.text);
    return reader.rest;
}

/* What a statement is. */

static Span first_word(const IlStatement *statement)
{
    Span text = statement->text;
    return span_make(text.data, MINIMUM(span_find(text, ' '), span_find(text, '(')));
}

bool statement_is(const IlStatement *statement, const char *word)
{
    return span_is(first_word(statement), word);
}

bool statement_is_instruction(const IlStatement *statement)
{
    static const char *const handlers[] = {"catch", "filter", "finally", "fault"};
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (statement_is(statement, handlers[i]))
            return false;
    return isalpha(span_at(statement->text, 0)) || statement_is(statement, ".emitbyte");
}

bool statement_uses_local(const IlStatement *statement, Span *mnemonic, Span *local)
{
    Span suffix = first_word(statement);
    Span operand = span_trim(span_skip(statement->text, suffix.size));
    *mnemonic = span_split(&suffix, '.');
    *local = operand.size ? operand : suffix;
    return span_is(*mnemonic, "ldloc") || span_is(*mnemonic, "ldloca") ||
           span_is(*mnemonic, "stloc");
}

static bool is_branch(Span mnemonic)
{
    if (!strchr("bls", span_at(mnemonic, 0)) || span_starts_with(mnemonic, SPAN("ld")))
        return false;
    for (size_t i = 0; i < OPCODE_LIMIT; i++) {
        OperandKind operand = opcode_infos[i].operand;
        if (operand >= OPERAND_BRANCH8 && operand <= OPERAND_SWITCH &&
            span_equal(opcode_infos[i].mnemonic, mnemonic))
            return true;
    }
    return false;
}

/* In `.try A to B catch T handler C to D`, a label follows each of these words. */
static bool precedes_label(Span word)
{
    return span_is(word, ".try") || span_is(word, "to") || span_is(word, "handler") ||
           span_is(word, "filter");
}

static void take_labels(IlStatement *statement, Arena *arena)
{
    bool is_clause = statement_is(statement, ".try");
    CLEANUP(buffer_deinit) Buffer text = {0};
    statement->names = ARENA_NEW(arena, Span, statement->text.size / 2);
    Span rest = statement->text, previous = {0};
    while (rest.size) {
        Span word = span_make(rest.data, unit_size(rest));
        while (is_in_word(span_at(word, 0)) && is_in_word(span_at(rest, word.size)))
            word.size += unit_size(span_skip(rest, word.size));
        bool is_name = is_in_word(span_at(word, 0)) && !isdigit(span_at(word, 0));
        if (is_name && (is_clause ? precedes_label(previous) : previous.size > 0)) {
            statement->names[statement->name_count++] = word;
            buffer_char(&text, NAME_SLOT);
        } else {
            buffer_add(&text, word);
        }
        previous = is_in_word(span_at(word, 0)) ? word : previous;
        rest = span_skip(rest, word.size);
    }
    statement->text = arena_copy(arena, buffer_span(&text));
}

static void take_local(IlStatement *statement, Span mnemonic, Span local, Arena *arena)
{
    statement->name_kind = NAMES_LOCALS;
    statement->names = ARENA_NEW(arena, Span, 1);
    statement->names[statement->name_count++] = local;
    statement->text = span_of(arena_format(arena, "%.*s %c", SPAN_ARGS(mnemonic), NAME_SLOT));
}

void statement_abstract(IlStatement *statement, bool is_exact, Arena *arena)
{
    Span mnemonic, local;
    bool branches = is_branch(first_word(statement));
    if (branches ||
        (statement_is(statement, ".try") && span_find(statement->text, ' ') < statement->text.size))
        take_labels(statement, arena);
    else if (!is_exact && statement_uses_local(statement, &mnemonic, &local))
        take_local(statement, mnemonic, local, arena);
    mnemonic = first_word(statement);
    CLEANUP(buffer_deinit) Buffer shape = {0};
    text_add_squeezed(&shape, span_skip(statement->text, mnemonic.size));
    if (branches && !is_exact && span_ends_with(mnemonic, SPAN(".s")))
        mnemonic.size -= strlen(".s");
    statement->hash = hash_bytes(hash_bytes(0, mnemonic), buffer_span(&shape));
}

void statement_spell(Buffer *text, const IlStatement *statement)
{
    Span rest = statement->text;
    for (uint32_t i = 0; i < statement->name_count; i++) {
        buffer_add(text, span_split(&rest, NAME_SLOT));
        buffer_add(text, statement->names[i]);
    }
    buffer_add(text, rest);
}
