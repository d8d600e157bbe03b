/* Flags and enumerations as keywords. Both directions work from phrases.def. */
#pragma once

#include "base/buffer.h"
#include "syntax/lexicon.h"

typedef enum PhraseSet {
#define SET(set) PHRASES_##set,
#define FLAG(set, ...)
#include "syntax/phrases.def"
    PHRASE_SET_COUNT
} PhraseSet;

enum {
    PHRASE_MAX_WORDS = 3
};

typedef struct Phrase {
    uint32_t mask, value;
    Keyword words[PHRASE_MAX_WORDS + 1]; /* Terminated by KEYWORD_NONE. */
} Phrase;

/* A set's phrases, terminated by a phrase with no words. */
const Phrase *phrases_of(PhraseSet set);

/* The same, from the first that starts with `word`. If none does, it is the terminator. */
const Phrase *phrases_from(PhraseSet set, Keyword word);

/* Prints the phrase of each flag that is set, with a space after each. Returns the bits printed. */
uint32_t spell_flags(Buffer *text, PhraseSet set, uint32_t flags);

/* The same, or `flags(…)` instead if the keywords would leave something out. */
void spell_all_flags(Buffer *text, PhraseSet set, uint32_t flags);

/* Prints the phrase for a whole value, if there is one. */
MUST_CHECK bool spell_item(Buffer *text, PhraseSet set, uint32_t value);
