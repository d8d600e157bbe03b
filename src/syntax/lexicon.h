/* The vocabulary of ILAsm: its keywords and mnemonics, and the characters of its names. */
#pragma once

#include "format/il/opcode.h"

typedef enum Keyword {
    KEYWORD_NONE,
    KEYWORD_BEFORE_FIRST = 127, /* The lexer gives punctuation the numbers up to here. */
#define KEYWORD(id, spelling) KW_##id,
#define SYNONYM(spelling, id)
#include "syntax/keywords.def"
    KEYWORD_COUNT
} Keyword;

/* What a word means: nothing special (zero), a Keyword, or WORD_FIRST_OPCODE plus an Opcode. */
typedef unsigned WordMeaning;

enum {
    WORD_FIRST_OPCODE = KEYWORD_COUNT
};

/* An index that is built on first use and never changes. */
typedef struct Lexicon Lexicon;

const Lexicon *lexicon_get(void);
WordMeaning lexicon_find(const Lexicon *lexicon, Span word);

const char *keyword_spelling(Keyword keyword);

enum {
    CHARACTER_STARTS_NAME = 1,
    CHARACTER_IN_NAME = 2,
    CHARACTER_DIGIT = 4,
    CHARACTER_SPACE = 8,
};

/* Indexed by byte. A non-ASCII byte may be part of a name, but the whole character must be
 * checked. */
extern const uint8_t character_classes[256];

static inline bool character_is(uint8_t character, unsigned class)
{
    return character_classes[character] & class;
}
