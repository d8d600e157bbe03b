#include "format/metadata/builder.h"

#include "base/cursor.h"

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

Span builder_blob_at(const Builder *builder, uint32_t index)
{
    Cursor cursor = cursor_over(buffer_since(&builder->blobs.bytes, index));
    return cursor_counted(&cursor);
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

uint8_t user_string_flag(Span units)
{
    for (size_t i = 0; i + 1 < units.size; i += 2) {
        unsigned unit = load_u16(units.data + i);
        if (unit >= 0x7F || (unit >= 0x01 && unit <= 0x08) || (unit >= 0x0E && unit <= 0x1F) ||
            unit == '\'' || unit == '-')
            return true;
    }
    return false;
}

static uint32_t place_user_string(Builder *builder, Span units)
{
    const TokenPlacer *placer = builder->placer;
    uint32_t reserved = placer ? placer->user_string(placer->context, units) : 0;
    if (reserved)
        return reserved;
    Buffer *heap = &builder->user_strings.bytes;
    buffer_fill(heap, 0, !heap->size);
    size_t offset = heap->size;
    builder->user_strings_overflowed |= offset > TOKEN_MAX_ROW;
    buffer_compressed(heap, (uint32_t)units.size + 1);
    buffer_add(heap, units);
    buffer_u8(heap, user_string_flag(units));
    return (uint32_t)offset;
}

Token builder_user_string(Builder *builder, Span units)
{
    MapEntry *entry = map_insert(&builder->user_strings.offsets, units);
    if (!entry->value)
        entry->value = place_user_string(builder, units);
    return token_make(TABLE_USER_STRING, entry->value & TOKEN_MAX_ROW);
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

static Token place_row(Builder *builder, Table table, const uint32_t *cells, size_t count)
{
    const TokenPlacer *placer = builder->placer;
    uint32_t reserved = placer ? placer->row(placer->context, table, cells) : 0;
    if (!reserved)
        return builder_add_row(builder, table, cells, count);
    memcpy(builder_row(builder, table, reserved), cells, count * sizeof *cells);
    return token_make(table, reserved);
}

Token builder_share_row(Builder *builder, Table table, const uint32_t *cells, size_t count)
{
    MapEntry *entry = shared_entry(builder, table, cells, count);
    if (!entry->value)
        entry->value = place_row(builder, table, cells, count);
    return (Token)entry->value;
}

static uint32_t *cells_of(Builder *builder, Token row)
{
    return builder_row(builder, token_table(row), token_row(row));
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

void builder_reorder_rows(Builder *builder, Table table, const SortItem *order)
{
    uint32_t first = 0, rows = builder->rows[table];
    while (first < rows && order[first].value == first + 1)
        first++;
    CLEANUP(buffer_deinit) Buffer moved = {0};
    size_t row_size = schema_column_count(table) * sizeof(uint32_t);
    buffer_room(&moved, (rows - first) * row_size);
    for (uint32_t i = first; i < rows; i++)
        buffer_add(&moved, span_make(builder_row(builder, table, order[i].value), row_size));
    if (first < rows)
        memcpy(builder_row(builder, table, first + 1), moved.data, moved.size);
}

void builder_sort_rows(Builder *builder)
{
    CLEANUP(vector_deinit) SortItems order = {0};
    for (Table table = 0; table < TABLE_COUNT; table++) {
        Column key = schema_sort_key(table);
        if (key == COLUMN_COUNT)
            continue;
        order.count = 0;
        for (uint32_t row = 1; row <= builder->rows[table]; row++)
            VECTOR_PUSH(&order,
                        (SortItem){schema_encode(key, *builder_cell(builder, key, row)), row});
        sort_by_key(order.items, order.count);
        builder_reorder_rows(builder, table, order.items);
    }
}
