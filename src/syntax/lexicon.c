#include "syntax/lexicon.h"

#include <threads.h>

#define LETTER (CHARACTER_STARTS_NAME | CHARACTER_IN_NAME)

const uint8_t character_classes[256] = {
    ['a' ... 'z'] = LETTER,   ['A' ... 'Z'] = LETTER,
    [0x80 ... 0xFF] = LETTER, ['_'] = LETTER,
    ['$'] = LETTER,           ['@'] = LETTER,
    ['#'] = LETTER,           ['`'] = CHARACTER_IN_NAME,
    ['?'] = LETTER,           ['0' ... '9'] = CHARACTER_IN_NAME | CHARACTER_DIGIT,
    [' '] = CHARACTER_SPACE,  ['\t' ... '\r'] = CHARACTER_SPACE,
};

typedef struct Word {
    const char *spelling;
    WordMeaning meaning;
} Word;

static const Word words[] = {
#define KEYWORD(id, spelling) {spelling, KW_##id},
#define SYNONYM(spelling, id) {spelling, KW_##id},
#include "syntax/keywords.def"
#define OPCODE(id, value, mnemonic, operand, pops, pushes, flow) ALIAS(mnemonic, id)
#define ALIAS(mnemonic, id) {mnemonic, WORD_FIRST_OPCODE + OP_##id},
#include "il/opcodes.def"
};

static const char *const keyword_spellings[KEYWORD_COUNT] = {
#define KEYWORD(id, spelling) [KW_##id] = (spelling),
#define SYNONYM(spelling, id)
#include "syntax/keywords.def"
};

enum {
    SLOT_BITS = 12,
    LONGEST_WORD = 24,
};

/* The lexer looks up every word of the text, so this is sparser and cheaper to hash than a Map. */
struct Lexicon {
    struct {
        uint16_t word;
        uint16_t size; /* Zero in a free slot. */
    } slots[1 << SLOT_BITS];
};

static Lexicon the_lexicon;

static size_t first_slot(Span word)
{
    uint32_t head =
        word.size >= 4 ? load_u32(word.data) : word.data[0] + word.data[word.size / 2] * 256U;
    uint32_t tail = word.size >= 4 ? load_u32(word.data + word.size - 4) : word.data[word.size - 1];
    return (((uint64_t)head << 32 | tail) + word.size) * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
}

static size_t next_slot(size_t slot)
{
    return (slot + 1) % (1 << SLOT_BITS);
}

static void build_lexicon(void)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Span spelling = span_of(words[i].spelling);
        size_t slot = first_slot(spelling);
        while (the_lexicon.slots[slot].size)
            slot = next_slot(slot);
        the_lexicon.slots[slot].word = (uint16_t)i;
        the_lexicon.slots[slot].size = (uint16_t)spelling.size;
    }
}

const Lexicon *lexicon_get(void)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, build_lexicon);
    return &the_lexicon;
}

WordMeaning lexicon_find(const Lexicon *lexicon, Span word)
{
    if (!word.size || word.size > LONGEST_WORD)
        return 0;
    for (size_t slot = first_slot(word); lexicon->slots[slot].size; slot = next_slot(slot)) {
        const Word *candidate = &words[lexicon->slots[slot].word];
        if (lexicon->slots[slot].size == word.size &&
            memcmp(candidate->spelling, word.data, word.size) == 0)
            return candidate->meaning;
    }
    return 0;
}

const char *keyword_spelling(Keyword keyword)
{
    return keyword_spellings[keyword];
}
