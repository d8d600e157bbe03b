/* Tables, columns and tokens, as tables.def declares them. The reader and the builder share this.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum Table {
#define TABLE(id, number, name) TABLE_##id = (number),
#define COLUMN(table, id, type)
#define KEY COLUMN
#include "format/metadata/tables.def"
    TABLE_COUNT,
    TABLE_NONE = 0x3F,
    TABLE_USER_STRING = 0x70, /* Not a table, but the top byte of a string literal's token. */
} Table;

/* Each column of each table, such as TYPE_DEF_NAME. A table's columns are consecutive. */
typedef enum Column {
#define TABLE(id, number, name)
#define COLUMN(table, id, type) table##_##id,
#define KEY COLUMN
#include "format/metadata/tables.def"
    COLUMN_COUNT
} Column;

typedef enum CodedIndex {
#define CODED_INDEX(id, ...) CODED_##id,
#include "format/metadata/coded_indexes.def"
} CodedIndex;

/* A table number in the top byte, and a row number below. Rows count from 1; 0 is the nil token. */
typedef uint32_t Token;

#define TOKEN_MAX_ROW 0xFFFFFFU

/* The first TypeDef, <Module>, holds the global fields and methods. */
#define GLOBAL_TYPE 0x02000001U
#define GLOBAL_TYPE_NAME "<Module>"

static inline Token token_make(Table table, uint32_t row)
{
    return row ? (uint32_t)table << 24 | row : 0;
}

static inline Table token_table(Token token)
{
    return (Table)(token >> 24);
}

static inline uint32_t token_row(Token token)
{
    return token & TOKEN_MAX_ROW;
}

typedef enum ColumnKind {
    KIND_U16,
    KIND_U32,
    KIND_STRING,
    KIND_GUID,
    KIND_BLOB,
    KIND_ROW,
    KIND_LIST,
    KIND_CODED,
} ColumnKind;

typedef struct ColumnInfo {
    const char *name;
    Table table;
    bool is_key;
    ColumnKind kind;
    unsigned target; /* The Table of a row or a list; the CodedIndex of a coded index. */
} ColumnInfo;

extern const ColumnInfo schema_columns[COLUMN_COUNT];

/* Null for a number that no table has. */
const char *schema_table_name(Table table);

enum {
    MOST_COLUMNS = 9
};

typedef struct ColumnRange {
    uint8_t first, count;
} ColumnRange;

extern const ColumnRange schema_tables[TABLE_COUNT];

static inline Column schema_first_column(Table table)
{
    return schema_tables[table].first;
}

static inline unsigned schema_column_count(Table table)
{
    return schema_tables[table].count;
}

/* The column by which the format wants a table sorted, or COLUMN_COUNT. */
Column schema_sort_key(Table table);

/* The bits of the table stream's HeapSizes. */
enum {
    WIDE_STRINGS = 0x01,
    WIDE_GUIDS = 0x02,
    WIDE_BLOBS = 0x04,
    HAS_EXTRA_DATA = 0x40, /* Four undocumented bytes follow the row counts. */
    HAS_DELETED_ROWS = 0x80,
};

/* A column's width, two or four bytes, in metadata with these row counts and HeapSizes. */
unsigned schema_column_width(Column column, const uint32_t rows[TABLE_COUNT], unsigned wide_heaps);

/* An unused tag gives a token of TABLE_NONE. */
Token coded_index_decode(CodedIndex index, uint32_t value);

bool coded_index_allows(CodedIndex index, Table table);

/* The index must allow the token's table. */
uint32_t coded_index_encode(CodedIndex index, Token token);

/* What a cell stores for a value, which is a token in a ROW or CODED column. */
static inline uint32_t schema_encode(Column column, uint32_t value)
{
    const ColumnInfo *info = &schema_columns[column];
    return info->kind == KIND_CODED ? coded_index_encode(info->target, value)
           : info->kind == KIND_ROW ? token_row(value)
                                    : value;
}

enum {
    METADATA_SIGNATURE = 0x424A5342,
    PDB_ID_SIZE = 20,
};

/* Whether the table holds references to types or members, which are numbered in order of first
 * use. */
static inline bool table_has_references(Table table)
{
    return table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC || table == TABLE_MEMBER_REF ||
           table == TABLE_METHOD_SPEC;
}
