/* Each format is written and read again, at the sizes where its encoding changes. */
#include "unit.h"

#include "format/il/body.h"
#include "format/metadata/reader.h"
#include "format/metadata/writer.h"
#include "format/pdb/sequence_points.h"

typedef struct Written {
    Buffer bytes;
    Metadata metadata;
} Written;

static void written_init(Written *written, Builder *builder, const PdbHeader *pdb)
{
    builder_sort_rows(builder);
    MetadataStyle style = metadata_default_style(builder->rows, pdb);
    Error error;
    assert_true(metadata_write(&(MetadataParts){builder, &style, SPAN("v1"), pdb}, &written->bytes,
                               &error));
    assert_true((pdb ? metadata_init_pdb : metadata_init)(&written->metadata,
                                                          buffer_span(&written->bytes), &error));
}

static void written_deinit(Written *written)
{
    metadata_deinit(&written->metadata);
    buffer_deinit(&written->bytes);
}

/* HasConstant has two bits of tag, which leave fourteen for the row. */
static void coded_index_widens_at_its_limit(void **state)
{
    (void)state;
    for (uint32_t fields = 0x3FFF; fields <= 0x4000; fields++) {
        CLEANUP(builder_deinit) Builder builder = {0};
        for (uint32_t row = 0; row < fields; row++)
            ADD_ROW(&builder, TABLE_FIELD, 0, 0, 0);
        Token last = token_make(TABLE_FIELD, fields);
        ADD_ROW(&builder, TABLE_CONSTANT, 8, last, builder_blob(&builder, SPAN("last")));
        ADD_ROW(&builder, TABLE_CONSTANT, 8, token_make(TABLE_FIELD, 1), 0);

        CLEANUP(written_deinit) Written written = {0};
        written_init(&written, &builder, NULL);
        assert_int_equal(written.metadata.columns[CONSTANT_PARENT].width, fields < 0x4000 ? 2 : 4);
        assert_int_equal(metadata_find_first(&written.metadata, CONSTANT_PARENT, last), 2);
        assert_span(metadata_blob(&written.metadata, CONSTANT_VALUE, 2), SPAN("last"));
    }
}

static void rows_are_found_in_a_table_that_is_not_sorted(void **state)
{
    (void)state;
    CLEANUP(builder_deinit) Builder builder = {0};
    const uint32_t parents[] = {3, 1, 3, 2};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        ADD_ROW(&builder, TABLE_PROPERTY_MAP, token_make(TABLE_TYPE_DEF, parents[i]), 1);
    CLEANUP(written_deinit) Written written = {0};
    written_init(&written, &builder, NULL);

    Rows found =
        metadata_find(&written.metadata, PROPERTY_MAP_PARENT, token_make(TABLE_TYPE_DEF, 3));
    assert_int_equal(rows_count(found), 2);
    assert_int_equal(rows_at(found, 0), 1);
    assert_int_equal(rows_at(found, 1), 3);
    Error error;
    assert_false(metadata_validate(&written.metadata, &written.metadata, &error));
    assert_non_null(strstr(error.message, "row 1 of the PropertyMap table"));
}

static void sequence_points_come_back(void **state)
{
    (void)state;
    SequencePoint list[] = {
        {0, 2, HIDDEN_LINE, 0, HIDDEN_LINE, 0},
        {1, 2, 70000, 200, 70001, 3},
        {300, 1, 2, 1, 2, LAST_COLUMN},
    };
    SequencePoints points = {list, COUNT_OF(list), 0};
    CLEANUP(builder_deinit) Builder assembly = {0}, pdb = {0};
    CLEANUP(buffer_deinit) Buffer blob = {0};
    ADD_ROW(&pdb, TABLE_DOCUMENT, 0, 0, 0, 0);
    ADD_ROW(&pdb, TABLE_DOCUMENT, 0, 0, 0, 0);
    assert_int_equal(sequence_points_write(&points, 0, &blob), 0);
    ADD_ROW(&pdb, TABLE_METHOD_DEBUG, 0, builder_blob(&pdb, buffer_span(&blob)));
    CLEANUP(written_deinit) Written written = {0};
    written_init(&written, &pdb, &(PdbHeader){&assembly, 0});

    CLEANUP(vector_deinit) SequencePoints read = {0};
    Error error;
    assert_true(sequence_points_read(&read, &written.metadata, 1, &error));
    assert_span(span_make(read.items, read.count * sizeof *read.items), MAP_KEY(list));
}

static void clauses_turn_fat_by_count_and_by_length(void **state)
{
    (void)state;
    const struct {
        uint32_t count, length;
        size_t section_size;
    } cases[] = {{20, 255, 4 + 20 * 12}, {21, 255, 4 + 21 * 24}, {1, 256, 4 + 24}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CLEANUP(method_body_deinit) MethodBody body = {.code = SPAN("\0\0\0\x2A")}, read = {0};
        while (body.clauses.count < cases[i].count)
            VECTOR_PUSH(&body.clauses,
                        (Clause){CLAUSE_FILTER, 1, 1 + cases[i].length, 400, 401, 300, 0, 0});
        CLEANUP(buffer_deinit) Buffer bytes = {0};
        method_body_write(&body, &bytes);
        assert_int_equal(bytes.size, 12 + 4 + cases[i].section_size);

        Error error;
        assert_true(method_body_read(&read, buffer_span(&bytes), &error));
        assert_span(span_make(read.clauses.items, read.clauses.count * sizeof(Clause)),
                    span_make(body.clauses.items, body.clauses.count * sizeof(Clause)));
        assert_false(method_body_read(&read, span_make(bytes.data, bytes.size - 1), &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coded_index_widens_at_its_limit),
        cmocka_unit_test(rows_are_found_in_a_table_that_is_not_sorted),
        cmocka_unit_test(sequence_points_come_back),
        cmocka_unit_test(clauses_turn_fat_by_count_and_by_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
