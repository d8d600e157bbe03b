/* Splits IL text into lexemes. A Lexer is only a position, so copying it gives lookahead. */
#pragma once

#include "syntax/lexicon.h"
#include "text/asm/diagnostics.h"

#define NOT_UTF8 " is not UTF-8: save the file as UTF-8, or as UTF-16"

/* A SYMBOL_ constant, a punctuation character, a Keyword, or WORD_FIRST_OPCODE plus an Opcode. */
typedef unsigned Symbol;

enum {
    SYMBOL_END,
    SYMBOL_INVALID, /* `problem` says why. */
    SYMBOL_NAME,
    SYMBOL_QUOTED_NAME,
    SYMBOL_STRING,
    SYMBOL_INTEGER,
    SYMBOL_FLOAT,
    SYMBOL_DOUBLE_COLON,
    SYMBOL_ELLIPSIS,
    SYMBOL_NOTE, /* A whole `//#` line. */
};

typedef struct Lexeme {
    Symbol symbol;
    bool overflowed; /* An integer needs more than 64 bits; `number` has the low 64. */
    Span text;       /* As written, with any quotes. */
    union {
        uint64_t number; /* Of an integer, in two's complement. */
        const char *problem;
    };
} Lexeme;

typedef struct Lexer {
    const Lexicon *lexicon;
    TextPlace next, end;
    TextPlace previous_end; /* Of the lexeme before `now`. */
    Lexeme now;
} Lexer;

/* Reads the first lexeme. */
void lexer_init(Lexer *lexer, Span text);
void lexer_advance(Lexer *lexer);

/* The text from the current lexeme to the end of its line, and of the next line after a trailing
 * comma, without trailing space. Empty if that is very long, as in a text that is all one line. */
Span lexer_rest_of_statement(const Lexer *lexer);

/* A fast path for simple labels: takes a name and its colon, or returns false. */
bool lexer_take_label(Lexer *lexer);

/* Reads the first lexeme from `place` on. */
void lexer_skip_to(Lexer *lexer, TextPlace place);

/* Appends the pairs of hexadecimal digits that follow the current lexeme, then advances. */
void lexer_read_bytes(Lexer *lexer, Buffer *bytes);

/* Skips to the next `{`. Returns false if that brace might not start a block, as in `marshal({`. */
bool lexer_skip_to_block(Lexer *lexer);

/* From a `{`, skips the block without lexing it, and returns it with both braces. An unclosed block
 * reaches to the end of the text. */
Span lexer_skip_block(Lexer *lexer);

/* Appends what a quoted name or a string stands for. */
void lexeme_unquote(const Lexeme *lexeme, Buffer *value);

/* What follows the mark of a SYMBOL_NOTE. */
Span lexeme_note_words(const Lexeme *note);

/* Whether the current lexeme is the first on its line. */
bool lexer_at_line_start(const Lexer *lexer);
