#include "cells.h"

#include <stdlib.h>

#include "format/metadata/module.h"

typedef struct Change {
    uint8_t *data;
    const Module *module;
    unsigned short *random;
} Change;

static uint32_t below(const Change *change, size_t limit)
{
    return limit ? (uint32_t)((size_t)nrand48(change->random) % limit) : 0;
}

static uint8_t *writable(const Change *change, const uint8_t *byte)
{
    return change->data + (byte - change->data);
}

static uint32_t any_row(const Change *change, Column column)
{
    return 1 + below(change, change->module->metadata.columns[column].rows);
}

/* Small numbers are elements of signatures, counts and tokens. */
static void change_a_byte(const Change *change, Span bytes)
{
    if (!bytes.size)
        return;
    uint8_t *byte = writable(change, bytes.data + below(change, bytes.size));
    *byte = (uint8_t)below(change, below(change, 3) ? 0x48 : 0x100);
}

static uint32_t other_value(const Change *change, Column column, uint32_t value)
{
    switch (below(change, 6)) {
    case 0:
        return 0;
    case 1:
        return value + below(change, 17) - 8;
    case 2:
        return value ^ 1U << below(change, 32);
    case 3:
        return value ^ 1U << below(change, 8);
    default:
        return metadata_number(&change->module->metadata, column, any_row(change, column));
    }
}

static void change_in(const Change *change, Column column)
{
    const Metadata *metadata = &change->module->metadata;
    const ColumnView *view = &metadata->columns[column];
    uint32_t row = any_row(change, column);
    ColumnKind kind = below(change, 2) ? schema_columns[column].kind : KIND_ROW;
    if (kind == KIND_BLOB) {
        change_a_byte(change, metadata_blob(metadata, column, row));
    } else if (kind == KIND_STRING) {
        change_a_byte(change, metadata_string(metadata, column, row));
    } else if (kind == KIND_U32 && column == METHOD_RVA) {
        Span body = module_body_bytes(change->module, row);
        change_a_byte(change, span_make(body.data, MINIMUM(body.size, 1 + below(change, 200))));
    } else {
        uint32_t value = other_value(change, column, metadata_number(metadata, column, row));
        uint8_t bytes[sizeof value];
        store_u32(bytes, value);
        memcpy(writable(change, view->first + (size_t)(row - 1) * view->stride), bytes,
               view->width);
    }
}

bool change_a_cell(uint8_t *data, size_t size, unsigned short random[3])
{
    CLEANUP(module_deinit) Module module = {0};
    Span bytes = span_make(data, size);
    Error ignored;
    if (!(span_starts_with(bytes, SPAN("MZ"))
              ? module_read(&module, bytes, &ignored)
              : metadata_init_pdb(&module.metadata, bytes, &ignored)))
        return false;
    Change change = {data, &module, random};
    for (int tries = 0; tries < COLUMN_COUNT; tries++) {
        Column column = below(&change, COLUMN_COUNT);
        if (module.metadata.columns[column].rows) {
            change_in(&change, column);
            return true;
        }
    }
    return false;
}
