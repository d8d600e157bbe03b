/* IL text as a list of statements, each on one line, without comments and evenly spaced. This reads
 * both what the disassembler writes and what people type, and understands no more of it than that
 * takes. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"

/* Stands in a statement's text for a label or a local, whose name is then in `names`. */
#define NAME_SLOT '\1'

typedef enum NameKind {
    NAMES_LABELS,
    NAMES_LOCALS,
    NAME_KIND_COUNT,
} NameKind;

typedef struct IlStatement {
    Span label; /* Or empty. */
    Span text;  /* Empty if a label stands alone. */
    uint32_t line;

    /* As it was written, after the label; and what lies between it and the statement before. */
    Span written, gap;

    /* Set by statement_abstract. Statements that differ only in names have the same hash. */
    NameKind name_kind;
    Span *names;
    uint32_t name_count;
    uint64_t hash;
} IlStatement;

typedef VECTOR(IlStatement) IlStatements;

/* Appends the statements, with their texts in `arena`. The first line has the number 1. Returns
 * what follows the last. */
Span statements_read(Span text, IlStatements *statements, Arena *arena);

/* Takes the labels, and unless `is_exact` the locals, out of the statement's text. Unless
 * `is_exact`, the short and the long form of a branch get the same hash. */
void statement_abstract(IlStatement *statement, bool is_exact, Arena *arena);

/* Appends the text with its names put back. */
void statement_spell(Buffer *text, const IlStatement *statement);

/* Whether its first word is this. */
bool statement_is(const IlStatement *statement, const char *word);

bool statement_is_instruction(const IlStatement *statement);

/* For ldloc, ldloca and stloc in any form: gives that mnemonic, and the local's name or number. */
MUST_CHECK bool statement_uses_local(const IlStatement *statement, Span *mnemonic, Span *local);

/* Scanning. None of these looks within quotes. */

/* The size of the string or the name in quotes that starts the text. */
size_t text_quoted_size(Span text);

/* The offset of `part`; or the text's size. */
size_t text_find_unquoted(Span text, const char *part);

/* Removes what precedes the next space, and the spaces around that. */
Span text_take_word(Span *text);

/* Appends the text with only those spaces that part two words. */
void text_add_squeezed(Buffer *result, Span text);
