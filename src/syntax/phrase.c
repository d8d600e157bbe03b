#include "syntax/phrase.h"

#include "format/metadata/signature.h"
#include "os/global_lock.h"

/* Each set follows an empty phrase, which also ends the set before it. */
static const Phrase phrases[] = {
#define SET(set) {0},
#define FLAG(set, mask, value, ...) {mask, value, {__VA_ARGS__}},
#include "syntax/phrases.def"
    {0},
};

#define JOIN(a, b) a##b
#define UNIQUE(prefix, counter) JOIN(prefix, counter)

enum {
#define SET(set) BEFORE_##set,
#define FLAG(set, ...) UNIQUE(PHRASE_, __COUNTER__),
#include "syntax/phrases.def"
};

const Phrase *phrases_of(PhraseSet set)
{
    static const uint16_t starts[] = {
#define SET(set) BEFORE_##set + 1,
#define FLAG(set, ...)
#include "syntax/phrases.def"
    };
    return &phrases[starts[set]];
}

/* Indexes of `phrases`. Zero is that of an empty phrase. */
static uint16_t first_phrases[PHRASE_SET_COUNT][KEYWORD_COUNT];

static void index_phrases(void)
{
    for (PhraseSet set = 0; set < PHRASE_SET_COUNT; set++)
        for (const Phrase *phrase = phrases_of(set); phrase->words[0]; phrase++)
            if (!first_phrases[set][phrase->words[0]])
                first_phrases[set][phrase->words[0]] = (uint16_t)(phrase - phrases);
}

const Phrase *phrases_from(PhraseSet set, Keyword word)
{
    static Once once;
    run_once(&once, index_phrases);
    return &phrases[first_phrases[set][word]];
}

static void spell_phrase(Buffer *text, PhraseSet set, const Phrase *phrase)
{
    for (const Keyword *word = phrase->words; *word; word++) {
        if (word != phrase->words)
            buffer_char(text, set == PHRASES_PINVOKE ? ':' : ' ');
        buffer_add(text, keyword_span(*word));
    }
}

uint32_t spell_flags(Buffer *text, PhraseSet set, uint32_t flags)
{
    uint32_t spelled = 0;
    for (const Phrase *phrase = phrases_of(set); phrase->words[0]; phrase++) {
        if ((flags & phrase->mask) == phrase->value) {
            spell_phrase(text, set, phrase);
            buffer_char(text, ' ');
            spelled |= phrase->value;
        }
    }
    return spelled;
}

void spell_all_flags(Buffer *text, PhraseSet set, uint32_t flags)
{
    size_t start = text->size;
    uint32_t rest = flags & ~spell_flags(text, set, flags);
    if (rest) {
        text->size = start;
        buffer_format(text, "%s(0x%x) ", set == PHRASES_CONVENTION ? "callconv" : "flags", flags);
    }
}

bool spell_item(Buffer *text, PhraseSet set, uint32_t value)
{
    for (const Phrase *phrase = phrases_of(set); phrase->words[0]; phrase++) {
        if (phrase->value == value) {
            spell_phrase(text, set, phrase);
            return true;
        }
    }
    return false;
}
