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

/* No keyword or mnemonic starts with a capital, and most names and labels do. */
static inline bool lexicon_excludes(uint8_t first)
{
    return first >= 'A' && first <= 'Z';
}

const char *keyword_spelling(Keyword keyword);
Span keyword_span(Keyword keyword);

enum {
    CHARACTER_STARTS_NAME = 1,
    CHARACTER_IN_NAME = 2,
    CHARACTER_DIGIT = 4,
    CHARACTER_SPACE = 8,
    CHARACTER_PLAIN = 16, /* Never makes `ilk dis` quote the name that it is in. */
    CHARACTER_ALONE = 32, /* Punctuation that is always a whole lexeme. */
};

/* Indexed by byte. A non-ASCII byte may be part of a name, but the whole character must be
 * checked. */
extern const uint8_t character_classes[256];

static inline bool character_is(uint8_t character, unsigned class)
{
    return character_classes[character] & class;
}

/* Has no branch for each character, since all of a name's characters are usually plain. */
static inline bool is_plain_word(Span word)
{
    unsigned shared = CHARACTER_PLAIN;
    for (size_t i = 0; i < word.size; i++)
        shared &= character_classes[word.data[i]];
    return shared && character_is(span_at(word, 0), CHARACTER_STARTS_NAME);
}
