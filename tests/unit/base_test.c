#include "unit.h"

#include <unistd.h>

#include "base/cursor.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/vector.h"
#include "os/line_reader.h"
#include "os/system.h"
#include "os/workers.h"

/* The examples of ECMA-335 II.23.2. */
static void compressed_numbers_match_the_standard(void **state)
{
    (void)state;
    const uint32_t plain[] = {0x03, 0x7F, 0x80, 0x2E57, 0x3FFF, 0x4000, 0x1FFFFFFF};
    const int32_t with_sign[] = {3, -3, 64, -64, 8192, -8192, 268435455, -268435456};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        buffer_compressed(&bytes, plain[i]);
    for (size_t i = 0; i < COUNT_OF(with_sign); i++)
        buffer_compressed_signed(&bytes, with_sign[i]);
    assert_span(
        buffer_span(&bytes),
        SPAN("\x03\x7F\x80\x80\xAE\x57\xBF\xFF\xC0\x00\x40\x00\xDF\xFF\xFF\xFF"
             "\x06\x7B\x80\x80\x01\xC0\x00\x40\x00\x80\x01\xDF\xFF\xFF\xFE\xC0\x00\x00\x01"));

    Cursor cursor = cursor_over(buffer_span(&bytes));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_int_equal(cursor_compressed(&cursor), plain[i]);
    for (size_t i = 0; i < COUNT_OF(with_sign); i++)
        assert_int_equal(cursor_compressed_signed(&cursor), with_sign[i]);
    assert_true(cursor_finished(&cursor));
}

static void cursor_stays_failed(void **state)
{
    (void)state;
    Cursor cursor = cursor_over(SPAN("\x01\x02\x03"));
    assert_int_equal(cursor_u32(&cursor), 0);
    assert_int_equal(cursor_u8(&cursor), 0);
    assert_true(cursor.failed);

    assert_true(cursor_at(SPAN("abc"), UINT64_MAX).failed);
    cursor = cursor_over(SPAN("\x05xy"));
    assert_int_equal(cursor_count(&cursor), 0);
    assert_true(cursor.failed);
    cursor = cursor_over(SPAN("unterminated"));
    assert_int_equal(cursor_terminated(&cursor).size, 0);
    assert_true(cursor.failed);
}

static void map_keeps_every_key_as_it_grows(void **state)
{
    (void)state;
    CLEANUP(map_deinit) Map map = {0};
    for (uint32_t key = 0; key < 10000; key++)
        map_put(&map, MAP_KEY(key), key + 1);
    map_put(&map, (Span){0}, 7);
    for (uint32_t key = 0; key < 10001; key++)
        assert_int_equal(map_get(&map, MAP_KEY(key)), key < 10000 ? key + 1 : 0);
    assert_int_equal(map_get(&map, SPAN("")), 7);
}

static int compare_last_digits(const void *a, const void *b)
{
    return COMPARE(*(const int *)a % 10, *(const int *)b % 10);
}

static void sort_is_stable(void **state)
{
    (void)state;
    CLEANUP(vector_deinit) VECTOR(int) numbers = {0};
    for (int number = 0; number < 1000; number++)
        VECTOR_PUSH(&numbers, number);
    VECTOR_SORT(&numbers, compare_last_digits);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(numbers.items[i], i % 100 * 10 + i / 100);
}

static void unicode_converts_exactly_or_says_not(void **state)
{
    (void)state;
    CLEANUP(buffer_deinit) Buffer units = {0}, text = {0};
    assert_true(utf8_to_utf16(&units, SPAN("aé世😀")));
    assert_span(buffer_span(&units), SPAN("a\0\xE9\0\x16\x4E\x3D\xD8\x00\xDE"));
    assert_true(utf16_to_utf8(&text, buffer_span(&units)));
    assert_false(utf16_to_utf8(&text, SPAN("\x3D\xD8x\0")));
    assert_span(buffer_span(&text), SPAN("aé世😀\xEF\xBF\xBDx"));

    const Span malformed[] = {SPAN("\xC0\x80"), SPAN("\xED\xA0\x80"), SPAN("\xF4\x90\x80\x80"),
                              SPAN("\xE4\xB8"), SPAN("\x80")};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_false(utf8_valid(malformed[i]));
}

static void assert_next_line(LineReader *reader, int pipe, Span written, Span expected)
{
    Span line;
    Error error;
    assert_true(descriptor_write(pipe, written));
    assert_true(line_reader_next(reader, &line, &error));
    assert_span(line, expected);
}

/* The UTF-16 text is "a", CR LF, "b", LF, "c", LF. It arrives cut in an ending and in a unit. */
static void line_of_a_pipe_is_there_as_soon_as_it_ends(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(line_reader_deinit) LineReader reader = {0};
    Span line;
    Error error;
    assert_true(line_reader_init(&reader, arena_format(&arena, "/dev/fd/%d", ends[0]), &error));
    assert_next_line(&reader, ends[1], SPAN("\377\376a\0\r\0"), SPAN("a"));
    assert_next_line(&reader, ends[1], SPAN("\n\0b\0\n\0c"), SPAN("b"));
    assert_next_line(&reader, ends[1], SPAN("\0\n\0"), SPAN("c"));
    close(ends[0]);
    close(ends[1]);
    assert_false(line_reader_next(&reader, &line, &error) || reader.has_failed);
    assert_int_equal(reader.number, 3);
}

static void guid_has_the_byte_order_of_metadata(void **state)
{
    (void)state;
    Guid parsed, declared = GUID_INIT(0x00112233, 0x4455, 0x6677, 0x8899, 0xAABBCCDDEEFF);
    assert_span(MAP_KEY(declared),
                SPAN("\x33\x22\x11\x00\x55\x44\x77\x66\x88\x99\xAA\xBB\xCC\xDD\xEE\xFF"));
    assert_true(guid_parse(SPAN("{00112233-4455-6677-8899-AABBCCDDEEFF}"), &parsed));
    assert_true(guid_equal(parsed, declared));
    assert_false(guid_parse(SPAN("00112233-4455-6677-8899-AABBCCDDEEFG"), &parsed));
}

typedef struct Squares {
    size_t results[WORKERS_WINDOW];
    size_t delivered, wrong, last_wanted;
} Squares;

static void square(void *context, size_t job, size_t worker)
{
    (void)worker;
    ((Squares *)context)->results[job % WORKERS_WINDOW] = job * job;
}

static bool take_square(void *context, size_t job)
{
    Squares *squares = context;
    squares->wrong +=
        job != squares->delivered++ || squares->results[job % WORKERS_WINDOW] != job * job;
    return job != squares->last_wanted;
}

static void workers_deliver_in_order_until_refused(void **state)
{
    (void)state;
    Squares all = {.last_wanted = SIZE_MAX}, some = {.last_wanted = 500};
    assert_true(workers_run(&(Jobs){20000, &all, square, .deliver = take_square}));
    assert_false(workers_run(&(Jobs){20000, &some, square, .deliver = take_square}));
    assert_int_equal(all.delivered, 20000);
    assert_int_equal(some.delivered, 501);
    assert_int_equal(all.wrong + some.wrong, 0);
}

static void assert_decoded(Span bytes, const char *text, const char *complaint)
{
    CLEANUP(buffer_deinit) Buffer storage = {0};
    assert_span(text_decode(bytes, &storage), span_of(text));
    Span strict;
    Error error;
    assert_int_equal(text_decode_strictly(bytes, &storage, &strict, &error), !complaint);
    if (complaint)
        assert_non_null(strstr(error.message, complaint));
}

static void a_byte_order_mark_chooses_the_encoding(void **state)
{
    (void)state;
    assert_decoded(SPAN("\xFF\xFEx\0\x3D\xD8\0\xDE"), "x😀", NULL);
    assert_decoded(SPAN("\xFE\xFF\0x\xD8\x3D\xDE\0"), "x😀", NULL);
    assert_decoded(SPAN("\xFF\xFE\0\0\0\xF6\1\0"), "😀", NULL);
    assert_decoded(SPAN("\0\0\xFE\xFF\0\1\xF6\0"), "😀", NULL);
    assert_decoded(SPAN("\xFF\xFE\x3D\xD8x\0"), "\uFFFDx", "UTF-16LE, but is damaged at byte 2");
    assert_decoded(SPAN("\xFF\xFEx\0\0\xDE\0\xDE"), "x\uFFFD\uFFFD", "at byte 4");
    assert_decoded(SPAN("\xFE\xFF\0xy"), "x\uFFFD", "UTF-16BE, but is damaged at byte 4");
    assert_decoded(SPAN("\xFF\xFE\0\0\0\0\x11\0"), "\uFFFD", "UTF-32LE, but is damaged at byte 4");
    assert_decoded(SPAN("\xFF\xFE\0\0\x3D\xD8\0\0\0\xDE\0\0"), "\uFFFD\uFFFD", "at byte 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_chooses_the_encoding),
        cmocka_unit_test(compressed_numbers_match_the_standard),
        cmocka_unit_test(cursor_stays_failed),
        cmocka_unit_test(map_keeps_every_key_as_it_grows),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(unicode_converts_exactly_or_says_not),
        cmocka_unit_test(line_of_a_pipe_is_there_as_soon_as_it_ends),
        cmocka_unit_test(guid_has_the_byte_order_of_metadata),
        cmocka_unit_test(workers_deliver_in_order_until_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
