/* Whatever the disassembler spells, the assembler reads back bit for bit. */
#include "unit.h"

#include "syntax/literal.h"
#include "text/asm/parse/grammar.h"

enum {
    ROUNDS = 50000
};

static const Program program = {.options = &(const AssembleOptions){0}};

static uint64_t next_random(uint64_t *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    return *seed ^= *seed << 17;
}

static void assert_all_read(const Parser *parser)
{
    assert_int_equal(parser->diagnostics.list.count, 0);
    assert_int_equal(now(parser), SYMBOL_END);
}

static void assert_name_comes_back(Span name)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    spell_name(&text, name);
    assert_int_equal(span_find(buffer_span(&text), '\n'), text.size);
    CLEANUP(parser_deinit) Parser parser = {.program = &program};
    parser_start(&parser, buffer_span(&text));
    assert_span(parse_name(&parser), name);
    assert_all_read(&parser);
}

static void names_come_back(void **state)
{
    (void)state;
    static const char awkward[] = "ab1._`$@?#'\"\\/*{} \n\r\t\x01\xC3\xA9\xFF";
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t name[8];
        size_t size = next_random(&seed) % (sizeof name + 1);
        for (size_t i = 0; i < size; i++)
            name[i] = (uint8_t)awkward[next_random(&seed) % (sizeof awkward - 1)];
        assert_name_comes_back(span_make(name, size));
    }
}

static void reserved_words_come_back_as_names(void **state)
{
    (void)state;
    for (Keyword keyword = KEYWORD_BEFORE_FIRST + 1; keyword < KEYWORD_COUNT; keyword++)
        assert_name_comes_back(span_of(keyword_spelling(keyword)));
    for (Opcode opcode = 0; opcode < OPCODE_LIMIT; opcode++)
        assert_name_comes_back(opcode_infos[opcode].mnemonic);
}

static void constants_come_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        ElementType type = ELEMENT_BOOLEAN + round % (ELEMENT_STRING - ELEMENT_BOOLEAN + 1);
        uint64_t bits = next_random(&seed);
        bits &= round % 5 ? UINT64_MAX : next_random(&seed) << 52 | 0x7F80007F;
        Span value = span_make(&bits, type == ELEMENT_STRING ? sizeof bits : element_size(type));
        CLEANUP(buffer_deinit) Buffer text = {0};
        const TextConventions *conventions = round % 2 ? &ildasm_conventions : &ilk_conventions;
        assert_true(spell_constant(&text, type, value, &conventions->literals));

        CLEANUP(parser_deinit) Parser parser = {.program = &program};
        parser_start(&parser, buffer_span(&text));
        Constant read = parse_constant(&parser);
        assert_int_equal(read.type, type);
        assert_span(read.value, value);
        assert_all_read(&parser);
    }
}

static void every_phrase_is_read_as_itself(void **state)
{
    (void)state;
    for (PhraseSet set = 0; set <= PHRASES_VARIANT; set++) {
        for (const Phrase *phrase = phrases_of(set); phrase->words[0]; phrase++) {
            CLEANUP(buffer_deinit) Buffer text = {0};
            for (const Keyword *word = phrase->words; *word; word++)
                buffer_format(&text, "%s%s",
                              word == phrase->words    ? ""
                              : set == PHRASES_PINVOKE ? ":"
                                                       : " ",
                              keyword_spelling(*word));
            CLEANUP(parser_deinit) Parser parser = {.program = &program};
            parser_start(&parser, buffer_span(&text));
            uint32_t value = 0;
            assert_true(accept_phrase(&parser, set, &value));
            assert_int_equal(value, phrase->value);
            assert_all_read(&parser);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_back),
        cmocka_unit_test(reserved_words_come_back_as_names),
        cmocka_unit_test(constants_come_back),
        cmocka_unit_test(every_phrase_is_read_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
