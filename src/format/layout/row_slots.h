/* Keeps the tokens of references. Each row of the original is a *slot*, which the reference with
 * the same key takes. A row that the text does not mention is stored whole. */
#pragma once

#include "format/layout/key_list.h"
#include "format/layout/layout.h"
#include "format/layout/reference_key.h"
#include "format/layout/usage.h"

/* Appends to the layout's keys, and adds the duplicates that it finds. With `has_pins`, the tables
 * that `token` notes place are left alone. */
void row_slots_record(Layout *layout, const Usage *usage, Duplicates *duplicates, bool has_pins);

typedef struct SlotTable {
    KeyList keys;
    bool *is_filled; /* By row. */
} SlotTable;

typedef struct RowSlots {
    Builder *builder;
    KeyMaker maker;
    SlotTable tables[SLOTTED_TABLE_COUNT];
} RowSlots;

/* Adds an empty row to the builder for each slot. */
void row_slots_init(RowSlots *slots, Builder *builder, Cursor *keys, Duplicates *duplicates,
                    bool has_pins);
void row_slots_deinit(RowSlots *slots);

/* Takes the slot for a row with these cells. Zero if there is none. */
uint32_t row_slots_take(RowSlots *slots, Table table, const uint32_t *cells);

/* Fills the slots that the text has not taken, so that the rows after them keep their tokens. */
void row_slots_fill_rest(RowSlots *slots, Span unused_rows);
