/* Finding rows by what they refer to. */
#include "base/vector.h"
#include "format/metadata/reader.h"

static bool is_sorted(const Metadata *metadata, Column column)
{
    for (uint32_t row = 1; row < metadata->columns[column].rows; row++)
        if (metadata_number(metadata, column, row) > metadata_number(metadata, column, row + 1))
            return false;
    return true;
}

static int compare_u64(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static const uint32_t *sorted_rows(const Metadata *metadata, Column column, Arena *arena)
{
    CLEANUP(vector_deinit) VECTOR(uint64_t) pairs = {0};
    ROWS_EACH (row, metadata_all(metadata, schema_columns[column].table))
        VECTOR_PUSH(&pairs, (uint64_t)metadata_number(metadata, column, row) << 32 | row);
    VECTOR_SORT(&pairs, compare_u64);
    uint32_t *order = ARENA_NEW(arena, uint32_t, pairs.count + 1);
    for (size_t i = 0; i < pairs.count; i++)
        order[i + 1] = (uint32_t)pairs.items[i];
    return order;
}

static uint32_t value_at(const Metadata *metadata, const ColumnIndex *index, uint32_t position)
{
    return metadata_number(metadata, index->column,
                           index->order ? index->order[position] : position);
}

/* There are no more buckets than rows. */
static void fill_buckets(const Metadata *metadata, ColumnIndex *index, uint32_t rows, Arena *arena)
{
    uint64_t greatest = value_at(metadata, index, rows);
    while (greatest >> index->shift > rows)
        index->shift++;
    uint32_t *starts = ARENA_NEW(arena, uint32_t, (greatest >> index->shift) + 2);
    for (uint32_t position = 1; position <= rows; position++)
        while (index->bucket_count <= value_at(metadata, index, position) >> index->shift)
            starts[index->bucket_count++] = position;
    starts[index->bucket_count] = rows + 1;
    index->bucket_starts = starts;
}

ColumnIndex metadata_index(const Metadata *metadata, Column column, Arena *arena)
{
    ColumnIndex index = {.column = column};
    if (!is_sorted(metadata, column))
        index.order = sorted_rows(metadata, column, arena);
    if (metadata->columns[column].rows)
        fill_buckets(metadata, &index, metadata->columns[column].rows, arena);
    return index;
}

/* The first position in `rows` whose cell is at least `value`, or their end. */
static uint32_t lower_bound(const Metadata *metadata, Column column, Rows rows, uint64_t value)
{
    while (rows.next < rows.end) {
        uint32_t half = rows_count(rows) / 2;
        if (metadata_number(metadata, column, rows_at(rows, half)) < value)
            rows.next += half + 1;
        else
            rows.end = rows.next + half;
    }
    return rows.next;
}

Rows metadata_search(const Metadata *metadata, const ColumnIndex *index, Token target)
{
    if (!index->bucket_count)
        return (Rows){0};
    const ColumnInfo *info = &schema_columns[index->column];
    uint32_t value =
        info->kind == KIND_CODED ? coded_index_encode(info->target, target) : token_row(target);
    uint32_t bucket = value >> index->shift;
    if (bucket >= index->bucket_count)
        return (Rows){0};
    Rows rows = {index->bucket_starts[bucket], index->bucket_starts[bucket + 1], index->order};
    rows.next = lower_bound(metadata, index->column, rows, value);
    rows.end = lower_bound(metadata, index->column, rows, (uint64_t)value + 1);
    return rows;
}

uint32_t metadata_list_owner(const Metadata *metadata, Column list, uint32_t member)
{
    Table members = schema_columns[list].target;
    if (!metadata_has(metadata, token_make(members, member)))
        return 0;
    if (metadata->run_position[members])
        member = metadata->run_position[members][member];
    return lower_bound(metadata, list, metadata_all(metadata, schema_columns[list].table),
                       member + 1) -
           1;
}

uint32_t metadata_enclosing_type(const Metadata *metadata, uint32_t type)
{
    Token token = token_make(TABLE_TYPE_DEF, type);
    uint32_t nesting = metadata_find_first(metadata, NESTED_CLASS_NESTED, token);
    return metadata_number(metadata, NESTED_CLASS_ENCLOSING, nesting);
}
