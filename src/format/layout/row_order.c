#include "format/layout/row_order.h"

#include "base/memory.h"
#include "base/varint.h"

/* The text spreads the rows of these tables over several places. Both sides therefore start from
 * the order by key and then by this column, and the layout has the steps from there. */
static const Column tie_breakers[] = {METHOD_IMPL_BODY, CUSTOM_DEBUG_KIND};

static uint32_t key_of(TableView view, Table table, uint32_t row)
{
    Column key = schema_sort_key(table);
    return view.read ? metadata_number(view.read, key, row)
                     : schema_encode(key, view_cell(view, key, row));
}

static void list_in_common_order(TableView view, Column tie_breaker, SortItems *rows)
{
    Table table = schema_columns[tie_breaker].table;
    for (uint32_t row = 1; row <= view_rows(view, table); row++) {
        uint32_t second = view_cell(view, tie_breaker, row);
        if (schema_columns[tie_breaker].kind == KIND_GUID) {
            Cursor guid = cursor_over(view_value(view, KIND_GUID, second));
            second = cursor_u32(&guid);
        }
        VECTOR_PUSH(rows, (SortItem){(uint64_t)key_of(view, table, row) << 32 | second, row});
    }
    sort_by_key(rows->items, rows->count);
}

/* For each row in the common order, the step from that place to its own. */
static void record_table(Buffer *output, const Metadata *metadata, Column tie_breaker)
{
    CLEANUP(vector_deinit) SortItems rows = {0};
    CLEANUP(buffer_deinit) Buffer steps = {0};
    list_in_common_order((TableView){.read = metadata}, tie_breaker, &rows);
    for (uint32_t i = 0; i < rows.count; i++)
        put_number(&steps, step_between(i + 1, rows.items[i].value));
    put_bytes(output, span_trim_zeros(buffer_span(&steps)));
}

bool row_order_record(MetadataLayout *layout, const Metadata *metadata)
{
    for (size_t i = 0; i < COUNT_OF(tie_breakers); i++)
        record_table(&layout->row_order, metadata, tie_breakers[i]);
    layout->row_order.size = span_trim_zeros(buffer_span(&layout->row_order)).size;
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (schema_sort_key(table) < COLUMN_COUNT && metadata->keys[table].order)
            return false;
    return true;
}

/* Fails unless each row gets a place of its own, among the rows that have its key. */
static bool take_steps(Cursor *steps, const SortItems *rows, SortItem *placed)
{
    for (uint32_t i = 0; i < rows->count; i++) {
        uint32_t place = after_step(i, take_number(steps));
        if (place >= rows->count || placed[place].value ||
            rows->items[place].key >> 32 != rows->items[i].key >> 32)
            return false;
        placed[place] = rows->items[i];
    }
    return true;
}

void row_order_apply(const MetadataLayout *layout, Builder *builder)
{
    Cursor input = cursor_over(buffer_span(&layout->row_order));
    for (size_t i = 0; i < COUNT_OF(tie_breakers); i++) {
        CLEANUP(vector_deinit) SortItems rows = {0};
        list_in_common_order((TableView){.built = builder}, tie_breakers[i], &rows);
        CLEANUP(memory_release) SortItem *placed = memory_allocate(rows.count, sizeof *placed);
        Cursor steps = cursor_over(take_bytes(&input));
        builder_reorder_rows(builder, schema_columns[tie_breakers[i]].table,
                             take_steps(&steps, &rows, placed) ? placed : rows.items);
    }
    builder_sort_rows(builder);
}
