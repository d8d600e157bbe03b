#include "format/metadata/schema.h"

#include "base/macros.h"

#define U16 KIND_U16, 0
#define U32 KIND_U32, 0
#define STRING KIND_STRING, 0
#define GUID KIND_GUID, 0
#define BLOB KIND_BLOB, 0
#define ROW(table) KIND_ROW, TABLE_##table
#define RUN(table) KIND_LIST, TABLE_##table
#define CODED(index) KIND_CODED, CODED_##index

const ColumnInfo schema_columns[COLUMN_COUNT] = {
#define TABLE(id, number, name)
#define COLUMN(table, id, type) {#id, TABLE_##table, false, type},
#define KEY(table, id, type) {#id, TABLE_##table, true, type},
#include "format/metadata/tables.def"
};

static const char *const table_names[TABLE_COUNT] = {
#define TABLE(id, number, name) [number] = (name),
#define COLUMN(table, id, type)
#define KEY COLUMN
#include "format/metadata/tables.def"
};

static const struct {
    unsigned count;
    uint8_t tables[32];
} coded_indexes[] = {
#define CODED_INDEX(id, ...) {sizeof((uint8_t[]){__VA_ARGS__}), {__VA_ARGS__}},
#include "format/metadata/coded_indexes.def"
};

const char *schema_table_name(Table table)
{
    return table < TABLE_COUNT ? table_names[table] : NULL;
}

/* Computes FIRST_OF_table, the number of each table's first column. BEFORE_table steps the
 * enumeration back by one, so that the marker does not use up a column number. */
enum {
#define TABLE(id, number, name) FIRST_OF_##id, BEFORE_##id = FIRST_OF_##id - 1,
#define COLUMN(table, id, type) NUMBER_OF_##table##_##id,
#define KEY COLUMN
#include "format/metadata/tables.def"
};

/* Computes COLUMNS_OF_table, as a sum with a term for each column. */
enum {
    BEFORE_ANY_TABLE
#define TABLE(id, number, name) , COLUMNS_OF_##id = 0
#define COLUMN(table, id, type) +1 /* NOLINT(bugprone-macro-parentheses): a term of the sum. */
#define KEY COLUMN
#include "format/metadata/tables.def"
};

const ColumnRange schema_tables[TABLE_COUNT] = {
#define TABLE(id, number, name) [number] = {FIRST_OF_##id, COLUMNS_OF_##id},
#define COLUMN(table, id, type)
#define KEY COLUMN
#include "format/metadata/tables.def"
};

Column schema_sort_key(Table table)
{
    Column key = schema_first_column(table), end = key + schema_column_count(table);
    while (key < end && !schema_columns[key].is_key)
        key++;
    return key == end || table == TABLE_EVENT_MAP || table == TABLE_PROPERTY_MAP ? COLUMN_COUNT
                                                                                 : key;
}

static unsigned tag_bits(CodedIndex index)
{
    return 32 - (unsigned)__builtin_clz(coded_indexes[index].count - 1);
}

static bool coded_index_is_wide(CodedIndex index, const uint32_t rows[TABLE_COUNT])
{
    for (unsigned tag = 0; tag < coded_indexes[index].count; tag++) {
        Table table = coded_indexes[index].tables[tag];
        if (table != TABLE_NONE && rows[table] >> (16 - tag_bits(index)))
            return true;
    }
    return false;
}

unsigned schema_column_width(Column column, const uint32_t rows[TABLE_COUNT], unsigned wide_heaps)
{
    const ColumnInfo *info = &schema_columns[column];
    switch (info->kind) {
    case KIND_U16:
        return 2;
    case KIND_STRING:
        return wide_heaps & WIDE_STRINGS ? 4 : 2;
    case KIND_GUID:
        return wide_heaps & WIDE_GUIDS ? 4 : 2;
    case KIND_BLOB:
        return wide_heaps & WIDE_BLOBS ? 4 : 2;
    case KIND_ROW:
    case KIND_LIST:
        return rows[info->target] > UINT16_MAX ? 4 : 2;
    case KIND_CODED:
        return coded_index_is_wide(info->target, rows) ? 4 : 2;
    default:
        return 4;
    }
}

Token coded_index_decode(CodedIndex index, uint32_t value)
{
    unsigned bits = tag_bits(index), tag = value & ((1U << bits) - 1);
    uint32_t row = value >> bits;
    if (tag >= coded_indexes[index].count || row > TOKEN_MAX_ROW)
        return token_make(TABLE_NONE, TOKEN_MAX_ROW);
    return token_make(coded_indexes[index].tables[tag], row);
}

static unsigned tag_of(CodedIndex index, Table table)
{
    unsigned tag = 0;
    while (tag < coded_indexes[index].count && coded_indexes[index].tables[tag] != table)
        tag++;
    return tag;
}

bool coded_index_allows(CodedIndex index, Table table)
{
    return table != TABLE_NONE && tag_of(index, table) < coded_indexes[index].count;
}

uint32_t coded_index_encode(CodedIndex index, Token token)
{
    return token ? token_row(token) << tag_bits(index) | tag_of(index, token_table(token)) : 0;
}
