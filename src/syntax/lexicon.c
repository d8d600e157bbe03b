#include "syntax/lexicon.h"

#include <assert.h>

#include "os/global_lock.h"

#define LETTER (CHARACTER_STARTS_NAME | CHARACTER_IN_NAME | CHARACTER_PLAIN)

const uint8_t character_classes[256] = {
    ['a' ... 'z'] = LETTER,
    ['A' ... 'Z'] = LETTER,
    [0x80 ... 0xFF] = CHARACTER_IN_NAME,
    ['_'] = LETTER,
    ['$'] = LETTER,
    ['@'] = LETTER,
    ['#'] = CHARACTER_STARTS_NAME | CHARACTER_IN_NAME,
    ['`'] = CHARACTER_IN_NAME | CHARACTER_PLAIN,
    ['?'] = LETTER,
    ['0' ... '9'] = CHARACTER_IN_NAME | CHARACTER_PLAIN | CHARACTER_DIGIT,
    ['('] = CHARACTER_ALONE,
    [')'] = CHARACTER_ALONE,
    ['['] = CHARACTER_ALONE,
    [']'] = CHARACTER_ALONE,
    ['<'] = CHARACTER_ALONE,
    ['>'] = CHARACTER_ALONE,
    [','] = CHARACTER_ALONE,
    ['!'] = CHARACTER_ALONE,
    ['&'] = CHARACTER_ALONE,
    ['='] = CHARACTER_ALONE,
    [' '] = CHARACTER_SPACE,
    ['\t' ... '\r'] = CHARACTER_SPACE,
};

typedef struct Word {
    const char *spelling;
    WordMeaning meaning;
} Word;

static const Word words[] = {
#define KEYWORD(id, spelling) {spelling, KW_##id},
#define SYNONYM(spelling, id) {spelling, KW_##id},
#include "syntax/keywords.def"
#define OPCODE(id, value, mnemonic, operand, pops, pushes, flow) \
    {mnemonic, WORD_FIRST_OPCODE + OP_##id},
#define ALIAS(mnemonic, id) {mnemonic, WORD_FIRST_OPCODE + OP_##id},
#include "format/il/opcodes.def"
};

static const Span keyword_spellings[KEYWORD_COUNT] = {
#define KEYWORD(id, spelling) [KW_##id] = {(const uint8_t *)(spelling), sizeof(spelling) - 1},
#define SYNONYM(spelling, id)
#include "syntax/keywords.def"
};

enum {
    SLOT_BITS = 12,
    LONGEST_WORD = 24,
};

/* The lexer looks up every word of the text, so this is sparser and cheaper to hash than a Map. */
struct Lexicon {
    uint16_t slots[1 << SLOT_BITS]; /* Indexes of `entries`, counted from 1. */
    struct {
        uint64_t ends;
        uint32_t size;
        WordMeaning meaning;
    } entries[COUNT_OF(words)];
};

static Lexicon the_lexicon;

/* Packs a word's first and last bytes. With its size, they identify any word of up to eight
 * bytes. */
static uint64_t ends_of(Span word)
{
    if (word.size >= 4)
        return (uint64_t)load_u32(word.data) << 32 | load_u32(word.data + word.size - 4);
    return word.data[0] << 16 | word.data[word.size / 2] << 8 | word.data[word.size - 1];
}

static size_t first_slot(uint64_t ends, size_t size)
{
    return (ends + size) * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
}

static size_t next_slot(size_t slot)
{
    return (slot + 1) % (1 << SLOT_BITS);
}

static void build_lexicon(void)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Span spelling = span_of(words[i].spelling);
        assert(!lexicon_excludes(spelling.data[0]));
        size_t slot = first_slot(ends_of(spelling), spelling.size);
        while (the_lexicon.slots[slot])
            slot = next_slot(slot);
        the_lexicon.slots[slot] = (uint16_t)(i + 1);
        the_lexicon.entries[i].ends = ends_of(spelling);
        the_lexicon.entries[i].size = (uint32_t)spelling.size;
        the_lexicon.entries[i].meaning = words[i].meaning;
    }
}

const Lexicon *lexicon_get(void)
{
    static Once once;
    run_once(&once, build_lexicon);
    return &the_lexicon;
}

WordMeaning lexicon_find(const Lexicon *lexicon, Span word)
{
    if (!word.size || word.size > LONGEST_WORD || lexicon_excludes(word.data[0]))
        return 0;
    uint64_t ends = ends_of(word);
    for (size_t slot = first_slot(ends, word.size); lexicon->slots[slot]; slot = next_slot(slot)) {
        size_t index = lexicon->slots[slot] - 1U;
        if (lexicon->entries[index].ends == ends && lexicon->entries[index].size == word.size &&
            (word.size <= sizeof ends || memcmp(words[index].spelling, word.data, word.size) == 0))
            return lexicon->entries[index].meaning;
    }
    return 0;
}

const char *keyword_spelling(Keyword keyword)
{
    return (const char *)keyword_spellings[keyword].data;
}

Span keyword_span(Keyword keyword)
{
    return keyword_spellings[keyword];
}
