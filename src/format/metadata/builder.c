#include "format/metadata/builder.h"

#include <assert.h>

static void heap_deinit(Heap *heap)
{
    buffer_deinit(&heap->bytes);
    map_deinit(&heap->offsets);
}

void builder_deinit(Builder *builder)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        vector_deinit(&builder->cells[table]);
    heap_deinit(&builder->strings);
    heap_deinit(&builder->user_strings);
    heap_deinit(&builder->blobs);
    heap_deinit(&builder->guids);
    map_deinit(&builder->shared_rows);
}

/* Returns whether the value is new, and so must be appended. Offset 0 is the empty value's. */
static bool heap_find_or_add(Heap *heap, Span value, uint32_t *offset)
{
    if (!heap->bytes.size)
        buffer_u8(&heap->bytes, 0);
    MapEntry *entry = map_insert(&heap->offsets, value);
    bool is_new = !entry->value;
    if (is_new)
        entry->value = heap->bytes.size;
    *offset = (uint32_t)entry->value;
    return is_new;
}

uint32_t builder_string(Builder *builder, Span text)
{
    uint32_t offset = 0;
    if (text.size && heap_find_or_add(&builder->strings, text, &offset)) {
        buffer_add(&builder->strings.bytes, text);
        buffer_u8(&builder->strings.bytes, 0);
    }
    return offset;
}

uint32_t builder_blob(Builder *builder, Span bytes)
{
    uint32_t offset = 0;
    if (bytes.size && heap_find_or_add(&builder->blobs, bytes, &offset))
        buffer_counted(&builder->blobs.bytes, bytes);
    return offset;
}

uint32_t builder_guid(Builder *builder, Guid guid)
{
    if (guid_is_null(guid))
        return 0;
    MapEntry *entry = map_insert(&builder->guids.offsets, MAP_KEY(guid));
    if (!entry->value) {
        buffer_add(&builder->guids.bytes, MAP_KEY(guid));
        entry->value = builder->guids.bytes.size / sizeof guid;
    }
    return (uint32_t)entry->value;
}

/* ECMA-335 II.24.2.4. */
static bool needs_special_handling(Span units)
{
    for (size_t i = 0; i + 1 < units.size; i += 2) {
        unsigned unit = load_u16(units.data + i);
        if (unit >= 0x7F || (unit >= 0x01 && unit <= 0x08) || (unit >= 0x0E && unit <= 0x1F) ||
            unit == '\'' || unit == '-')
            return true;
    }
    return false;
}

Token builder_user_string(Builder *builder, Span units)
{
    Buffer *heap = &builder->user_strings.bytes;
    uint32_t offset;
    if (heap_find_or_add(&builder->user_strings, units, &offset)) {
        buffer_compressed(heap, (uint32_t)units.size + 1);
        buffer_add(heap, units);
        buffer_u8(heap, needs_special_handling(units));
    }
    builder->user_strings_overflowed |= offset > TOKEN_MAX_ROW;
    return token_make(TABLE_USER_STRING, offset & TOKEN_MAX_ROW);
}

Token builder_add_row(Builder *builder, Table table, const uint32_t *cells, size_t count)
{
    assert(count == schema_column_count(table));
    VECTOR_RESERVE(&builder->cells[table], builder->cells[table].count + count);
    memcpy(builder->cells[table].items + builder->cells[table].count, cells, count * sizeof *cells);
    builder->cells[table].count += count;
    return token_make(table, ++builder->rows[table] & TOKEN_MAX_ROW);
}

static MapEntry *shared_entry(Builder *builder, Table table, const uint32_t *cells, size_t count)
{
    uint32_t key[1 + MOST_COLUMNS] = {table};
    memcpy(key + 1, cells, count * sizeof *cells);
    return map_insert(&builder->shared_rows, span_make(key, (1 + count) * sizeof *key));
}

Token builder_share_row(Builder *builder, Table table, const uint32_t *cells, size_t count)
{
    MapEntry *entry = shared_entry(builder, table, cells, count);
    if (!entry->value)
        entry->value = builder_add_row(builder, table, cells, count);
    return (Token)entry->value;
}

uint32_t *builder_cell(Builder *builder, Column column, uint32_t row)
{
    Table table = schema_columns[column].table;
    assert(row - 1 < builder->rows[table]);
    return &builder->cells[table].items[(size_t)(row - 1) * schema_column_count(table) + column -
                                        schema_first_column(table)];
}

static uint32_t *cells_of(Builder *builder, Token row)
{
    return builder_cell(builder, schema_first_column(token_table(row)), token_row(row));
}

void builder_copy_row(Builder *builder, Token from, Token to)
{
    memmove(cells_of(builder, to), cells_of(builder, from),
            schema_column_count(token_table(to)) * sizeof(uint32_t));
}

void builder_move_last_row(Builder *builder, Token to)
{
    Table table = token_table(to);
    size_t count = schema_column_count(table);
    builder_copy_row(builder, token_make(table, builder->rows[table]), to);
    shared_entry(builder, table, cells_of(builder, to), count)->value = to;
    builder->cells[table].count -= count;
    builder->rows[table]--;
}
