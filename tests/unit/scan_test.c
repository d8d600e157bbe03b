/* The vector loops stop where their portable twins do. */
#include "unit.h"

#include "base/memory.h"
#include "text/asm/parse/scan.h"

enum {
    LONGEST = 40
};

/* Each text is a block of its own, so that a sanitizer sees a read beyond it. */
static void assert_same_stops(uint8_t filler, size_t size)
{
    CLEANUP(memory_release) uint8_t *text = memory_allocate(size, 1);
    TextPlace end = text + size;
    for (size_t place = 0; place < size; place++) {
        memset(text, filler, size);
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
            text[place] = (uint8_t)byte;
            assert_ptr_equal(scan_spaces(text, end), scan_spaces_bytewise(text, end));
            assert_ptr_equal(scan_word(text, end), scan_word_bytewise(text, end));
            assert_ptr_equal(scan_line(text, end), scan_line_bytewise(text, end));
            assert_ptr_equal(scan_plain(text, end), scan_plain_bytewise(text, end));
        }
    }
}

static void any_byte_at_any_place_gives_the_same_stop(void **state)
{
    (void)state;
    for (size_t size = 1; size <= LONGEST; size++) {
        assert_same_stops(' ', size);
        assert_same_stops('a', size);
    }
}

static void each_scan_stops_at_its_own_characters(void **state)
{
    (void)state;
    Span text = SPAN(" \t\r\n                System.Collections.List`1<int32> modopt(Const) {");
    TextPlace end = text.data + text.size, word = scan_spaces(text.data, end);
    assert_int_equal(*word, 'S');
    assert_int_equal(*scan_word(word, end), '<');
    assert_int_equal(*scan_plain(text.data, end), '{');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_byte_at_any_place_gives_the_same_stop),
        cmocka_unit_test(each_scan_stops_at_its_own_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
