/* Finding rows by what they refer to. */
#include "base/sort.h"
#include "format/metadata/reader.h"

/* The row must exist. The view is passed by value, so that a loop keeps it in registers. */
ALWAYS_INLINE uint32_t cell_at(ColumnView view, uint32_t row)
{
    const uint8_t *cell = view.first + (size_t)(row - 1) * view.stride;
    return view.width == 2 ? load_u16(cell) : load_u32(cell);
}

static bool is_sorted(ColumnView view)
{
    for (uint32_t row = 1; row < view.rows; row++)
        if (cell_at(view, row) > cell_at(view, row + 1))
            return false;
    return true;
}

static const uint32_t *sorted_rows(ColumnView view, Arena *arena)
{
    CLEANUP(vector_deinit) SortItems rows = {0};
    for (uint32_t row = 1; row <= view.rows; row++)
        VECTOR_PUSH(&rows, (SortItem){cell_at(view, row), row});
    sort_by_key(rows.items, rows.count);
    uint32_t *order = ARENA_NEW(arena, uint32_t, rows.count + 1);
    for (size_t i = 0; i < rows.count; i++)
        order[i + 1] = rows.items[i].value;
    return order;
}

/* There are no more buckets than rows. Each bucket's rows are counted first, since a loop that went
 * from bucket to bucket would mispredict most of its branches. */
static void fill_buckets(ColumnView view, ColumnIndex *index, Arena *arena)
{
    uint64_t greatest = cell_at(view, index->order ? index->order[view.rows] : view.rows);
    uint32_t shift = 0;
    while (greatest >> shift > view.rows)
        shift++;
    uint32_t count = (uint32_t)(greatest >> shift) + 1;
    uint32_t *starts = ARENA_NEW(arena, uint32_t, count + 1);
    for (uint32_t row = 1; row <= view.rows; row++)
        starts[((uint64_t)cell_at(view, row) >> shift) + 1]++;
    for (uint32_t bucket = 0, start = 1; bucket <= count; bucket++)
        starts[bucket] = start += starts[bucket];
    *index = (ColumnIndex){index->column, index->order, starts, count, shift};
}

ColumnIndex metadata_index(const Metadata *metadata, Column column, Arena *arena)
{
    ColumnView view = metadata->columns[column];
    ColumnIndex index = {column, .order = is_sorted(view) ? NULL : sorted_rows(view, arena)};
    if (view.rows)
        fill_buckets(view, &index, arena);
    return index;
}

/* The first position in `rows` whose cell is at least `value`, or their end. */
ALWAYS_INLINE uint32_t lower_bound(ColumnView view, Rows rows, uint64_t value)
{
    while (rows.next < rows.end) {
        uint32_t middle = rows.next + rows_count(rows) / 2;
        bool is_below = cell_at(view, rows.order ? rows.order[middle] : middle) < value;
        rows.next = is_below ? middle + 1 : rows.next;
        rows.end = is_below ? rows.end : middle;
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
    ColumnView view = metadata->columns[index->column];
    rows.next = lower_bound(view, rows, value);
    rows.end = lower_bound(view, rows, (uint64_t)value + 1);
    return rows;
}

uint32_t metadata_list_owner(const Metadata *metadata, Column list, uint32_t member)
{
    Table members = schema_columns[list].target;
    if (!metadata_has(metadata, token_make(members, member)))
        return 0;
    if (metadata->run_position[members])
        member = metadata->run_position[members][member];
    Rows owners = metadata_all(metadata, schema_columns[list].table);
    return lower_bound(metadata->columns[list], owners, member + 1) - 1;
}

uint32_t metadata_enclosing_type(const Metadata *metadata, uint32_t type)
{
    Token token = token_make(TABLE_TYPE_DEF, type);
    uint32_t nesting = metadata_find_first(metadata, NESTED_CLASS_NESTED, token);
    return metadata_number(metadata, NESTED_CLASS_ENCLOSING, nesting);
}
