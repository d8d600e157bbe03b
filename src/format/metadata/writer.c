/* Lays out a builder's tables and heaps as metadata (ECMA-335 II.24). */
#include "format/metadata/builder.h"

enum {
    MOST_STREAMS = 6,
    SMALL_HEAP_LIMIT = 1 << 16
};

typedef struct MetadataLayout {
    const Builder *builder;
    uint32_t all_rows[TABLE_COUNT];
    unsigned wide_heaps;
} MetadataLayout;

static uint32_t encode_cell(Column column, uint32_t value)
{
    const ColumnInfo *info = &schema_columns[column];
    return info->kind == KIND_CODED ? coded_index_encode(info->target, value)
           : info->kind == KIND_ROW ? token_row(value)
                                    : value;
}

/* The column by which the format wants a table sorted, or COLUMN_COUNT. */
static Column sort_key(Table table)
{
    Column key = schema_first_column(table), end = key + schema_column_count(table);
    while (key < end && !schema_columns[key].is_key)
        key++;
    return key == end || table == TABLE_EVENT_MAP || table == TABLE_PROPERTY_MAP ? COLUMN_COUNT
                                                                                 : key;
}

typedef struct KeyedRow {
    uint32_t key;
    const uint32_t *cells;
} KeyedRow;

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const KeyedRow *)a)->key, ((const KeyedRow *)b)->key);
}

static void write_table(const MetadataLayout *layout, Table table, Buffer *stream)
{
    Column first = schema_first_column(table), key = sort_key(table);
    unsigned count = schema_column_count(table), widths[MOST_COLUMNS];
    for (unsigned i = 0; i < count; i++)
        widths[i] = schema_column_width(first + i, layout->all_rows, layout->wide_heaps);

    CLEANUP(vector_deinit) VECTOR(KeyedRow) rows = {0};
    for (size_t row = 0; row < layout->builder->rows[table]; row++) {
        const uint32_t *cells = layout->builder->cells[table].items + row * count;
        VECTOR_PUSH(&rows, (KeyedRow){key < COLUMN_COUNT ? encode_cell(key, cells[key - first]) : 0,
                                      cells});
    }
    VECTOR_SORT(&rows, compare_keys);
    VECTOR_EACH (row, &rows)
        for (unsigned i = 0; i < count; i++)
            (widths[i] == 2 ? buffer_u16 : buffer_u32)(stream,
                                                       encode_cell(first + i, row->cells[i]));
}

static uint64_t present_tables(const Builder *builder)
{
    uint64_t present = 0;
    for (Table table = 0; table < TABLE_COUNT; table++)
        present |= (uint64_t)(builder->rows[table] != 0) << table;
    return present;
}

static uint64_t sorted_tables(bool is_pdb)
{
    uint64_t sorted = 0;
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (schema_table_name(table) && sort_key(table) < COLUMN_COUNT &&
            is_pdb == (table >= TABLE_DOCUMENT))
            sorted |= (uint64_t)1 << table;
    return sorted;
}

static void write_row_counts(const Builder *builder, Buffer *stream)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (builder->rows[table])
            buffer_u32(stream, builder->rows[table]);
}

static void write_tables(const Builder *builder, const PdbHeader *pdb, Buffer *stream)
{
    MetadataLayout layout = {
        .builder = builder,
        .wide_heaps = (builder->strings.bytes.size >= SMALL_HEAP_LIMIT ? WIDE_STRINGS : 0) |
                      (builder->guids.bytes.size >= SMALL_HEAP_LIMIT ? WIDE_GUIDS : 0) |
                      (builder->blobs.bytes.size >= SMALL_HEAP_LIMIT ? WIDE_BLOBS : 0),
    };
    for (Table table = 0; table < TABLE_COUNT; table++)
        layout.all_rows[table] = builder->rows[table] + (pdb ? pdb->assembly->rows[table] : 0);

    buffer_u32(stream, 0);
    buffer_u8(stream, builder->version ? builder->version >> 16 : 2);
    buffer_u8(stream, builder->version);
    buffer_u8(stream, layout.wide_heaps | (builder->has_deleted_rows ? HAS_DELETED_ROWS : 0));
    buffer_u8(stream, 1);
    buffer_u64(stream, present_tables(builder));
    buffer_u64(stream, sorted_tables(pdb));
    write_row_counts(builder, stream);
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (builder->rows[table])
            write_table(&layout, table, stream);
    buffer_u8(stream, 0);
}

static void write_pdb_stream(const PdbHeader *pdb, Buffer *stream)
{
    buffer_fill(stream, 0, PDB_ID_SIZE);
    buffer_u32(stream, pdb->entry_point);
    buffer_u64(stream, present_tables(pdb->assembly));
    write_row_counts(pdb->assembly, stream);
}

typedef struct MetadataStream {
    const char *name;
    Span bytes;
    size_t *place;
    size_t header;
} MetadataStream;

static void write_root(Span version, MetadataStream *streams, size_t count, Buffer *output)
{
    buffer_u32(output, METADATA_SIGNATURE);
    buffer_u32(output, 0x00010001); /* Version 1.1. */
    buffer_u32(output, 0);
    buffer_u32(output, (uint32_t)ALIGN_UP(version.size + 1, 4));
    buffer_add(output, version);
    buffer_u8(output, 0);
    buffer_align(output, 4);
    buffer_u16(output, 0);
    buffer_u16(output, (uint32_t)count);
    for (MetadataStream *stream = streams; stream < streams + count; stream++) {
        stream->header = output->size;
        buffer_u32(output, 0);
        buffer_u32(output, (uint32_t)ALIGN_UP(stream->bytes.size, 4));
        buffer_add(output, span_make(stream->name, strlen(stream->name) + 1));
        buffer_align(output, 4);
    }
    for (MetadataStream *stream = streams; stream < streams + count; stream++) {
        store_u32(output->data + stream->header, (uint32_t)output->size);
        if (stream->place)
            *stream->place = output->size;
        buffer_add(output, stream->bytes);
        buffer_align(output, 4);
    }
}

static Span heap_bytes(const Heap *heap)
{
    return heap->bytes.size ? buffer_span(&heap->bytes) : SPAN("\0");
}

static bool check_limits(const Builder *builder, Error *error)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (builder->rows[table] > TOKEN_MAX_ROW)
            return FAIL(error, "the %s table has more rows than a token can number",
                        schema_table_name(table));
    return !builder->user_strings_overflowed ||
           FAIL(error, "the strings of `ldstr` take more than the 16 MB that one module can hold");
}

bool builder_write(const Builder *builder, Span version, const PdbHeader *pdb, Buffer *output,
                   MetadataPlaces *places, Error *error)
{
    if (!check_limits(builder, error))
        return false;
    CLEANUP(buffer_deinit) Buffer tables = {0}, pdb_stream = {0};
    write_tables(builder, pdb, &tables);
    if (pdb)
        write_pdb_stream(pdb, &pdb_stream);
    MetadataStream streams[MOST_STREAMS] = {
        {"#Pdb", buffer_span(&pdb_stream), .place = &places->pdb_id},
        {builder->has_deleted_rows ? "#-" : "#~", buffer_span(&tables), .place = NULL},
        {"#Strings", heap_bytes(&builder->strings), .place = NULL},
        {"#US", heap_bytes(&builder->user_strings), .place = NULL},
        {"#GUID", buffer_span(&builder->guids.bytes), .place = &places->first_guid},
        {"#Blob", heap_bytes(&builder->blobs), .place = NULL},
    };
    write_root(version, streams + !pdb, MOST_STREAMS - !pdb, output);
    return true;
}
