/* The parser's state, and the pieces of which all declarations are made.
 *
 * A syntax error is recorded once and makes the parser panic: it then sees only SYMBOL_END, so
 * every rule returns at once with an empty result, until the loop over statements calls
 * parser_recover. */
#pragma once

#include "syntax/note.h"
#include "syntax/phrase.h"
#include "text/asm/parse/lexer.h"
#include "text/asm/program.h"

/* Each thread has its own Parser. A zeroed Parser is ready for parser_start. */
typedef struct Parser {
    const Program *program;
    const Source *source; /* Optional. Text that has been read is released with source_let_go. */
    TextPlace held;       /* The start of the text that has not been released. */
    Lexer lexer;
    bool panicking, in_note;
    /* Set if other threads parse the methods, headers too, as this parser finds them. */
    struct BodyQueue *bodies;
    Symbol refused; /* The symbol at which the panic began. */
    DiagnosticLog diagnostics;
    Arena arena;
    ReferencePool references;
    Buffer scratch;              /* Used as a stack: each rule preserves the earlier contents. */
    unsigned block_depth, depth; /* `depth` is the nesting of types and values. */
    bool star_ends_type;         /* In the result of a function pointer, `*(` is no pointer. */

    /* What `.this` and the names of generic parameters stand for. */
    const Class *class;
    const GenericParameters *type_generics, *method_generics;
    bool has_source_generics; /* `!T` and `!!T` each find either kind of generic parameter. */
    bool probing;             /* A first pass, in which a generic name may not be declared yet. */
    bool used_context;        /* Set when `.this` or a generic parameter's name is read. */
} Parser;

void parser_start(Parser *parser, Span text);
void parser_deinit(Parser *parser);

#define PARSER_NEW(parser, Type) ARENA_NEW(&(parser)->arena, Type, 1)

static inline Symbol now(const Parser *parser)
{
    return parser->lexer.now.symbol;
}

static inline TextPlace here(const Parser *parser)
{
    return parser->lexer.now.text.data;
}

static inline bool is_exact_here(const Parser *parser)
{
    return is_exact_at(parser->program, here(parser));
}

static inline void advance(Parser *parser)
{
    if (!parser->panicking)
        lexer_advance(&parser->lexer);
}

static inline bool accept(Parser *parser, Symbol symbol)
{
    if (now(parser) != symbol)
        return false;
    advance(parser);
    return true;
}

Symbol peek(const Parser *parser);
void expect(Parser *parser, Symbol symbol);

/* Takes a word of a note. Those words are not keywords. */
bool accept_word(Parser *parser, const char *word);

/* Panics with "expected WANTED, but found …". */
void expected(Parser *parser, const char *wanted);

/* These log a message and go on. They are silent during a panic, to avoid cascading errors. */
#define PARSER_SAY(parser, severity, place, ...) \
    ((parser)->panicking ? (void)0 : diagnose(&(parser)->diagnostics, place, severity, __VA_ARGS__))
#define COMPLAIN(parser, ...) PARSER_SAY(parser, SEVERITY_ERROR, __VA_ARGS__)
#define WARN(parser, ...) PARSER_SAY(parser, SEVERITY_WARNING, __VA_ARGS__)

/* Ends a panic at the next statement after the one that began at `start`, or at a brace. */
void parser_recover(Parser *parser, TextPlace start);

/* Takes the `{` after a declaration's head, even if the head had an error. False if there is none.
 */
bool parser_reach_block(Parser *parser);

/* Guards a rule that may nest, by counting it in `depth`. */
void parser_descend(Parser *parser, unsigned *depth, unsigned most);

/* Parses statements up to the `}` that matches the current `{`. `statement` returns false if it
 * does not know the current symbol, which is then an error that names what is `wanted`. */
typedef bool Statement(Parser *parser, void *context);
void parse_block(Parser *parser, Statement *statement, void *context, const char *wanted);

/* As parse_block, up to the end of the text. */
void parse_statements(Parser *parser, Statement *statement, void *context, const char *wanted);

/* Parses the current `//#` line, after its word. `handle` returns false if the note has no place
 * here. */
typedef bool NoteHandler(Parser *parser, Note note, void *context);
void parse_note(Parser *parser, NoteHandler *handle, void *context);

/* Copies text that the linker needs, since a large input's memory is released as it is read. */
static inline Span keep(Parser *parser, Span text)
{
    return arena_copy(&parser->arena, text);
}

/* Moves what was added to the scratch since `start` into the arena. */
Span keep_scratch(Parser *parser, size_t start);

Extras *extras_of(Parser *parser, Declared *declared);
