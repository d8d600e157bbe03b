#include "format/layout/row_slots.h"

#include "base/memory.h"
#include "base/varint.h"
#include "format/metadata/signature.h"

static ReferenceRow read_row(TableView view, Token token)
{
    Table table = token_table(token);
    uint32_t cells[MOST_COLUMNS];
    for (unsigned i = 0; i < schema_column_count(table); i++)
        cells[i] = view_cell(view, schema_first_column(table) + i, token_row(token));
    return reference_row_of(view, table, cells);
}

static bool is_placed_by_pins(Table table, bool has_pins)
{
    return has_pins && table_has_references(table);
}

/* Recording. */

static void add_duplicates(Duplicates *duplicates, Table table, const SortItems *sorted)
{
    for (size_t first = 0, i = 1; i < sorted->count; i++) {
        if (sorted->items[i].key != sorted->items[first].key)
            first = i;
        else
            duplicates_add(duplicates, token_make(table, sorted->items[first].value + 1),
                           token_make(table, sorted->items[i].value + 1));
    }
}

static void record_keys(Layout *layout, KeyMaker *maker, Table table, uint32_t rows,
                        Duplicates *duplicates)
{
    CLEANUP(vector_deinit) SortItems keys = {0};
    VECTOR_RESERVE(&keys, rows);
    for (uint32_t index = 0; index < rows; index++) {
        ReferenceRow row = read_row(maker->view, token_make(table, index + 1));
        VECTOR_PUSH(&keys, (SortItem){reference_key(maker, table, &row), index});
    }
    key_list_record(&layout->keys, &keys);
    add_duplicates(duplicates, table, &keys);
}

/* The text gives the original of each copy that it mentions, and the parent of each member. */
static void spread_usage(const Usage *usage, Table table, const Duplicates *duplicates)
{
    Column first = schema_first_column(table);
    ROWS_EACH (row, metadata_all(usage->metadata, table)) {
        if (!usage_has(usage, token_make(table, row)))
            continue;
        usage_mark(usage, duplicates_original(duplicates, token_make(table, row)));
        if (schema_columns[first].kind == KIND_CODED)
            usage_mark(usage, metadata_token(usage->metadata, first, row));
    }
}

/* The assembler takes the definition for such a reference, so it makes no row for it. */
static bool names_own_member(const Metadata *metadata, Token token)
{
    return token_table(token) == TABLE_MEMBER_REF &&
           token_table(metadata_token(metadata, MEMBER_REF_PARENT, token_row(token))) ==
               TABLE_TYPE_DEF;
}

static void record_unused_rows(Layout *layout, const Usage *usage, Table table,
                               const Duplicates *duplicates)
{
    const Metadata *metadata = usage->metadata;
    Buffer *output = &layout->unused_rows;
    ROWS_EACH (number, metadata_all(metadata, table)) {
        Token token = token_make(table, number);
        bool is_own = names_own_member(metadata, token);
        if (is_own)
            layout->is_in_doubt = true;
        if ((usage_has(usage, token) && !is_own) || duplicates_original(duplicates, token) != token)
            continue;
        /* Rows can share one long value. The patch then holds them, at a fair size. */
        if (output->size > 4 * metadata->bytes.size) {
            layout->is_in_doubt = true;
            return;
        }
        ReferenceRow row = read_row((TableView){.read = metadata}, token);
        put_number(output, token);
        put_number(output, row.parent);
        put_bytes(output, row.names[0]);
        put_bytes(output, row.names[1]);
        put_bytes(output, row.signature);
    }
}

void row_slots_record(Layout *layout, const Usage *usage, Duplicates *duplicates, bool has_pins)
{
    CLEANUP(key_maker_deinit)
    KeyMaker maker = {{.read = usage->metadata}, .duplicates = duplicates};
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++) {
        Table table = slotted_tables[i];
        uint32_t rows = is_placed_by_pins(table, has_pins) ? 0 : usage->metadata->rows[table];
        record_keys(layout, &maker, table, rows, duplicates);
    }
    for (size_t i = SLOTTED_TABLE_COUNT; i-- > 0;)
        spread_usage(usage, slotted_tables[i], duplicates);
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++)
        if (!is_placed_by_pins(slotted_tables[i], has_pins))
            record_unused_rows(layout, usage, slotted_tables[i], duplicates);
}

/* Applying. */

static void reserve_rows(RowSlots *slots, SlotTable *slotted, Table table, Duplicates *duplicates)
{
    static const uint32_t empty[MOST_COLUMNS];
    slotted->is_filled = memory_allocate(slotted->keys.count + 1, sizeof(bool));
    for (uint32_t row = 1; row <= slotted->keys.count; row++) {
        builder_add_row(slots->builder, table, empty, schema_column_count(table));
        uint32_t first = key_list_first_alike(&slotted->keys, row);
        if (first != row)
            duplicates_add(duplicates, token_make(table, first), token_make(table, row));
    }
}

void row_slots_init(RowSlots *slots, Builder *builder, Cursor *keys, Duplicates *duplicates,
                    bool has_pins)
{
    *slots = (RowSlots){builder, .maker = {{.built = builder}, .duplicates = duplicates}};
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++) {
        key_list_init(&slots->tables[i].keys, keys);
        if (is_placed_by_pins(slotted_tables[i], has_pins))
            slots->tables[i].keys.count = 0;
        reserve_rows(slots, &slots->tables[i], slotted_tables[i], duplicates);
    }
}

void row_slots_deinit(RowSlots *slots)
{
    key_maker_deinit(&slots->maker);
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++) {
        key_list_deinit(&slots->tables[i].keys);
        memory_release(&slots->tables[i].is_filled);
    }
}

/* Null for a table that has no slots. */
static SlotTable *slots_of(RowSlots *slots, Table table)
{
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++)
        if (slotted_tables[i] == table && slots->tables[i].keys.count)
            return &slots->tables[i];
    return NULL;
}

/* The free slot with this row's key, or zero. */
static uint32_t free_slot(RowSlots *slots, const SlotTable *slotted, Table table,
                          const ReferenceRow *row)
{
    uint32_t slot = key_list_find(&slotted->keys, reference_key(&slots->maker, table, row));
    return slotted->is_filled[slot] ? 0 : slot;
}

uint32_t row_slots_take(RowSlots *slots, Table table, const uint32_t *cells)
{
    SlotTable *slotted = slots_of(slots, table);
    if (!slotted)
        return 0;
    ReferenceRow row = reference_row_of(slots->maker.view, table, cells);
    uint32_t slot = free_slot(slots, slotted, table, &row);
    slotted->is_filled[slot] = slot;
    return slot;
}

static void fill(RowSlots *slots, Token slot, const ReferenceRow *row)
{
    Table table = token_table(slot);
    uint32_t cells[MOST_COLUMNS];
    if (!reference_row_to_cells(row, slots->builder, table, cells))
        return;
    memcpy(builder_row(slots->builder, table, token_row(slot)), cells,
           schema_column_count(table) * sizeof *cells);
    slots_of(slots, table)->is_filled[token_row(slot)] = true;
}

/* Whether the text or the layout has given a row its contents. */
static bool is_there(RowSlots *slots, Token token)
{
    const SlotTable *slotted = slots_of(slots, token_table(token));
    token = duplicates_original(slots->maker.duplicates, token);
    return view_has(slots->maker.view, token) &&
           (!slotted || token_row(token) > slotted->keys.count ||
            slotted->is_filled[token_row(token)]);
}

/* An unused row is restored only while its key shows that its tokens mean what they did. */
static void restore_unused_row(RowSlots *slots, Cursor *input)
{
    Token token = take_at_most(input, UINT32_MAX);
    ReferenceRow row = {.parent = take_at_most(input, UINT32_MAX)};
    row.names[0] = take_bytes(input);
    row.names[1] = take_bytes(input);
    row.signature = take_bytes(input);
    Table table = token_table(token);
    const SlotTable *slotted = slots_of(slots, table);
    bool has_parent = table == TABLE_TYPE_REF
                          ? !row.parent || view_has(slots->maker.view, row.parent)
                          : !row.parent || is_there(slots, row.parent);
    if (slotted && !input->failed && has_parent && token_row(token) &&
        free_slot(slots, slotted, table, &row) == token_row(token))
        fill(slots, token, &row);
}

/* A valid row that names nothing of interest. Members and instantiations have none. */
static bool make_filler(Table table, ReferenceRow *row)
{
    static const uint8_t type[] = {ELEMENT_VECTOR, ELEMENT_OBJECT};
    static const uint8_t locals[] = {SIGNATURE_LOCALS, 1, ELEMENT_I4};
    *row = (ReferenceRow){0};
    if (table == TABLE_TYPE_REF) {
        row->parent = token_make(TABLE_MODULE, 1);
        row->names[0] = SPAN(GLOBAL_TYPE_NAME);
    }
    if (table == TABLE_TYPE_SPEC || table == TABLE_STAND_ALONE_SIG)
        row->signature = table == TABLE_TYPE_SPEC ? MAP_KEY(type) : MAP_KEY(locals);
    return row->parent || row->signature.size;
}

static uint32_t first_filled_row(RowSlots *slots, const SlotTable *slotted, Table table)
{
    uint32_t row = 1;
    while (row <= slotted->keys.count && !slotted->is_filled[row])
        row++;
    return row <= slots->builder->rows[table] ? row : 0;
}

/* A copy's slot gets its original. A slot whose reference has left the text gets a filler, or else
 * repeats another row. */
static void fill_empty_slots(RowSlots *slots, SlotTable *slotted, Table table)
{
    ReferenceRow filler;
    bool has_filler = make_filler(table, &filler);
    uint32_t repeated = first_filled_row(slots, slotted, table);
    if (!has_filler && !repeated) {
        slots->builder->rows[table] = 0;
        return;
    }
    for (uint32_t row = 1; row <= slotted->keys.count; row++) {
        uint32_t original = key_list_first_alike(&slotted->keys, row);
        if (slotted->is_filled[row])
            continue;
        if (original == row && has_filler)
            fill(slots, token_make(table, row), &filler);
        else
            builder_copy_row(slots->builder,
                             token_make(table, original < row ? original : repeated),
                             token_make(table, row));
    }
}

void row_slots_fill_rest(RowSlots *slots, Span unused_rows)
{
    for (Cursor input = cursor_over(unused_rows); cursor_remaining(&input);)
        restore_unused_row(slots, &input);
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++)
        if (slots->tables[i].keys.count)
            fill_empty_slots(slots, &slots->tables[i], slotted_tables[i]);
}
