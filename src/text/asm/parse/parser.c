#include "text/asm/parse/parser.h"

enum {
    LONGEST_QUOTE = 60,
    MOST_TEXT_HELD = 4 << 20,
};

void parser_start(Parser *parser, Span text)
{
    lexer_init(&parser->lexer, text);
    parser->panicking = false;
}

void parser_deinit(Parser *parser)
{
    diagnostics_deinit(&parser->diagnostics);
    arena_deinit(&parser->arena);
    reference_pool_deinit(&parser->references);
    buffer_deinit(&parser->scratch);
}

Symbol peek(const Parser *parser)
{
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    return parser->panicking ? SYMBOL_END : ahead.now.symbol;
}

static void panic(Parser *parser)
{
    if (!parser->panicking)
        parser->refused = now(parser);
    parser->panicking = true;
    parser->lexer.now.symbol = SYMBOL_END;
}

void expected(Parser *parser, const char *wanted)
{
    const Lexeme *found = &parser->lexer.now;
    Span text = span_make(found->text.data, MINIMUM(found->text.size, LONGEST_QUOTE));
    if (found->symbol == SYMBOL_INVALID)
        COMPLAIN(parser, here(parser), "expected %s, but %s", wanted, found->problem);
    else if (found->symbol == SYMBOL_END)
        COMPLAIN(parser, parser->lexer.previous_end, "expected %s, but the %s ends", wanted,
                 parser->in_note ? "line" : "text");
    else
        COMPLAIN(parser, here(parser), "expected %s, but found `%.*s`", wanted, SPAN_ARGS(text));
    panic(parser);
}

void expect(Parser *parser, Symbol symbol)
{
    if (accept(parser, symbol) || parser->panicking)
        return;
    char character[] = {(char)symbol, 0};
    const char *spelling = symbol == SYMBOL_DOUBLE_COLON   ? "::"
                           : symbol > KEYWORD_BEFORE_FIRST ? keyword_spelling(symbol)
                                                           : character;
    expected(parser, arena_format(&parser->arena, "`%s`", spelling));
}

bool accept_word(Parser *parser, const char *word)
{
    return !parser->panicking && span_is(parser->lexer.now.text, word) &&
           accept(parser, now(parser));
}

static bool at_directive(const Parser *parser)
{
    return now(parser) > KEYWORD_BEFORE_FIRST && *here(parser) == '.' &&
           now(parser) != KW_DOT_CTOR && now(parser) != KW_DOT_CCTOR;
}

static bool at_statement(const Parser *parser)
{
    return lexer_at_line_start(&parser->lexer) &&
           (at_directive(parser) || now(parser) >= WORD_FIRST_OPCODE ||
            now(parser) == SYMBOL_NOTE || (now(parser) == SYMBOL_NAME && peek(parser) == ':'));
}

void parser_recover(Parser *parser, TextPlace start)
{
    if (!parser->panicking)
        return;
    parser->panicking = false;
    parser->lexer.now.symbol = parser->refused;
    if (here(parser) == start && now(parser) == '{')
        lexer_skip_block(&parser->lexer);
    else if (here(parser) == start)
        advance(parser);
    while (now(parser) != SYMBOL_END && now(parser) != '}' && !at_statement(parser)) {
        if (now(parser) != '{')
            advance(parser);
        else if (start)
            lexer_skip_block(&parser->lexer);
        else
            return;
    }
}

bool parser_reach_block(Parser *parser)
{
    if (now(parser) != '{')
        expected(parser, "`{`");
    parser_recover(parser, NULL);
    return now(parser) == '{';
}

void parser_descend(Parser *parser, unsigned *depth, unsigned most)
{
    if (++*depth <= most)
        return;
    COMPLAIN(parser, here(parser), "this is nested more than %u deep", most);
    panic(parser);
}

static void let_go(Parser *parser)
{
    TextPlace read = parser->lexer.previous_end;
    if (!parser->held)
        parser->held = read;
    if ((uintptr_t)read - (uintptr_t)parser->held > MOST_TEXT_HELD) {
        source_let_go(parser->source, parser->held, read);
        parser->held = read;
    }
}

static void parse_until(Parser *parser, Symbol closing, Statement *statement, void *context,
                        const char *wanted)
{
    while (now(parser) != SYMBOL_END && now(parser) != closing) {
        TextPlace start = here(parser);
        size_t scratch_size = parser->scratch.size;
        if (!statement(parser, context) && !accept(parser, ';'))
            expected(parser, wanted);
        parser_recover(parser, start);
        parser->scratch.size = scratch_size;
        if (parser->source)
            let_go(parser);
    }
}

void parse_block(Parser *parser, Statement *statement, void *context, const char *wanted)
{
    if (!parser_reach_block(parser))
        return;
    TextPlace opening = here(parser);
    parser_descend(parser, &parser->block_depth, SIGNATURE_MAX_DEPTH);
    advance(parser);
    parse_until(parser, '}', statement, context, wanted);
    if (!accept(parser, '}'))
        COMPLAIN(parser, opening, "expected a `}` to close this block");
    parser->block_depth--;
}

void parse_statements(Parser *parser, Statement *statement, void *context, const char *wanted)
{
    parse_until(parser, SYMBOL_END, statement, context, wanted);
}

void parse_note(Parser *parser, NoteHandler *handle, void *context)
{
    Lexer outer = parser->lexer;
    TextPlace start = here(parser);
    lexer_init(&parser->lexer, lexeme_note_words(&outer.now));
    Span word = parser->lexer.now.text;
    Note note = note_named(word);
    advance(parser);
    parser->in_note = true;
    if (note == NOTE_UNKNOWN)
        WARN(parser, start, "`%.*s` is not a note that ilk knows, so the line is ignored",
             SPAN_ARGS(word));
    else if (!handle(parser, note, context))
        WARN(parser, start, "`%s` has no meaning here, so the line is ignored", note_word(note));
    else if (now(parser) != SYMBOL_END)
        expected(parser, "the end of the line");
    parser->in_note = parser->panicking = false;
    parser->lexer = outer;
    advance(parser);
}

Span keep_scratch(Parser *parser, size_t start)
{
    Span kept = keep(parser, buffer_since(&parser->scratch, start));
    parser->scratch.size = start;
    return kept;
}

Extras *extras_of(Parser *parser, Declared *declared)
{
    if (!declared->extras)
        declared->extras = PARSER_NEW(parser, Extras);
    return declared->extras;
}
