#include "format/metadata/writer.h"

enum {
    SMALL_HEAP_LIMIT = 1 << 16,
    ROOT_VERSION = 0x00010001,
    TABLES_VERSION = 2 << 16,
    STREAM_ALIGNMENT = 4,
};

Span stream_name(StreamKind kind)
{
    static const char *const names[STREAM_OTHER] = {"#Pdb", "#~",    "#Strings",
                                                    "#US",  "#GUID", "#Blob"};
    return span_of(names[kind]);
}

/* Roslyn marks a PDB's table as sorted only if it has rows. */
static uint64_t sorted_tables(const uint32_t rows[TABLE_COUNT], bool is_pdb)
{
    uint64_t sorted = 0;
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (schema_sort_key(table) < COLUMN_COUNT &&
            (is_pdb ? rows[table] : table < TABLE_DOCUMENT))
            sorted |= (uint64_t)1 << table;
    return sorted;
}

MetadataStyle metadata_default_style(const uint32_t rows[TABLE_COUNT], bool is_pdb)
{
    MetadataStyle style = {.root_version = ROOT_VERSION,
                           .tables_version = TABLES_VERSION,
                           .row_id_bits = 1,
                           .sorted_tables = sorted_tables(rows, is_pdb),
                           .rows_padding = 1};
    for (StreamKind kind = is_pdb ? STREAM_PDB : STREAM_TABLES; kind < STREAM_OTHER; kind++)
        style.streams[style.stream_count++].kind = kind;
    return style;
}

/* Fills one column of a table whose rows are `stride` bytes long. */
static void write_column(const Builder *builder, Column column, unsigned width, size_t stride,
                         uint8_t *cell)
{
    Table table = schema_columns[column].table;
    const uint32_t *value = builder_cell(builder, column, 1);
    for (uint32_t left = builder->rows[table]; left > 0; left--, cell += stride) {
        uint32_t encoded = schema_encode(column, *value);
        if (width == 2)
            store_u16(cell, (uint16_t)encoded);
        else
            store_u32(cell, encoded);
        value += schema_column_count(table);
    }
}

static void write_table(const Builder *builder, Table table, const uint32_t *all_rows,
                        unsigned heap_flags, Buffer *output)
{
    Column first = schema_first_column(table);
    unsigned count = schema_column_count(table), widths[MOST_COLUMNS];
    size_t stride = 0;
    for (unsigned i = 0; i < count; i++)
        stride += widths[i] = schema_column_width(first + i, all_rows, heap_flags);
    uint8_t *cells = buffer_extend(output, stride * builder->rows[table]);
    for (unsigned i = 0; i < count; cells += widths[i++])
        write_column(builder, first + i, widths[i], stride, cells);
}

static uint64_t tables_with_rows(const Builder *builder)
{
    uint64_t present = 0;
    for (Table table = 0; table < TABLE_COUNT; table++)
        present |= (uint64_t)(builder->rows[table] != 0) << table;
    return present;
}

static void write_row_counts(const Builder *builder, uint64_t present, Buffer *output)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (present >> table & 1)
            buffer_u32(output, builder->rows[table]);
}

static unsigned heap_flags(const Builder *builder, const MetadataStyle *style)
{
    return style->heap_flags | (builder->has_deleted_rows ? HAS_DELETED_ROWS : 0) |
           (builder->strings.bytes.size >= SMALL_HEAP_LIMIT ? WIDE_STRINGS : 0) |
           (builder->guids.bytes.size / sizeof(Guid) >= SMALL_HEAP_LIMIT ? WIDE_GUIDS : 0) |
           (builder->blobs.bytes.size >= SMALL_HEAP_LIMIT ? WIDE_BLOBS : 0);
}

static void write_tables(const MetadataParts *parts, Buffer *output)
{
    const Builder *builder = parts->builder;
    const MetadataStyle *style = parts->style;
    uint32_t version = builder->version ? builder->version : style->tables_version;
    uint64_t present = tables_with_rows(builder) | style->empty_tables;
    buffer_u32(output, style->tables_reserved);
    buffer_u8(output, version >> 16);
    buffer_u8(output, version);
    buffer_u8(output, heap_flags(builder, style));
    buffer_u8(output, style->row_id_bits);
    buffer_u64(output, present);
    buffer_u64(output, style->sorted_tables);
    write_row_counts(builder, present, output);

    uint32_t all_rows[TABLE_COUNT];
    for (Table table = 0; table < TABLE_COUNT; table++)
        all_rows[table] =
            builder->rows[table] + (parts->pdb ? parts->pdb->assembly->rows[table] : 0);
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (builder->rows[table])
            write_table(builder, table, all_rows, heap_flags(builder, style), output);
    buffer_fill(output, 0, style->rows_padding);
}

static void write_pdb_stream(const PdbHeader *pdb, Buffer *output)
{
    uint64_t present = tables_with_rows(pdb->assembly);
    buffer_fill(output, 0, PDB_ID_SIZE);
    buffer_u32(output, pdb->entry_point);
    buffer_u64(output, present);
    write_row_counts(pdb->assembly, present, output);
}

/* The contents of a heap; empty for any other kind of stream. */
static Span heap_bytes(const Builder *builder, StreamKind kind)
{
    const Heap *const heaps[STREAM_OTHER + 1] = {[STREAM_STRINGS] = &builder->strings,
                                                 [STREAM_USER_STRINGS] = &builder->user_strings,
                                                 [STREAM_GUIDS] = &builder->guids,
                                                 [STREAM_BLOBS] = &builder->blobs};
    return heaps[kind] ? buffer_span(&heaps[kind]->bytes) : (Span){0};
}

static void write_stream(const MetadataParts *parts, const StreamStyle *stream, Buffer *output)
{
    Span heap = heap_bytes(parts->builder, stream->kind);
    if (stream->kind == STREAM_OTHER)
        buffer_add(output, stream->bytes);
    else if (stream->kind == STREAM_TABLES)
        write_tables(parts, output);
    else if (stream->kind == STREAM_PDB && parts->pdb)
        write_pdb_stream(parts->pdb, output);
    else
        buffer_add(output, heap.size || stream->kind == STREAM_GUIDS ? heap : SPAN("\0"));
}

typedef struct StreamList {
    StreamStyle items[MOST_STREAMS + STREAM_OTHER];
    size_t headers[MOST_STREAMS + STREAM_OTHER]; /* Offsets in the output. */
    size_t count;
} StreamList;

/* The style's streams, then any that it lacks and that the tables need. */
static void list_streams(const MetadataParts *parts, StreamList *list)
{
    bool is_listed[STREAM_OTHER + 1] = {0};
    for (; list->count < parts->style->stream_count; list->count++) {
        list->items[list->count] = parts->style->streams[list->count];
        is_listed[list->items[list->count].kind] = true;
    }
    for (StreamKind kind = parts->pdb ? STREAM_PDB : STREAM_TABLES; kind < STREAM_OTHER; kind++)
        if (!is_listed[kind] &&
            (kind <= STREAM_TABLES || heap_bytes(parts->builder, kind).size > 1))
            list->items[list->count++] = (StreamStyle){.kind = kind};
}

static Span name_of(const MetadataParts *parts, const StreamStyle *stream)
{
    if (stream->kind == STREAM_TABLES &&
        (parts->style->is_uncompressed || parts->builder->has_deleted_rows))
        return SPAN(UNCOMPRESSED_TABLES);
    return stream->kind == STREAM_OTHER ? stream->name : stream_name(stream->kind);
}

static void write_padded_name(Span name, Buffer *output)
{
    buffer_add(output, name);
    buffer_u8(output, 0);
    buffer_align(output, STREAM_ALIGNMENT);
}

static void write_root(const MetadataParts *parts, StreamList *list, Buffer *output)
{
    const MetadataStyle *style = parts->style;
    buffer_u32(output, METADATA_SIGNATURE);
    buffer_u32(output, style->root_version);
    buffer_u32(output, style->root_reserved);
    buffer_u32(output, (uint32_t)ALIGN_UP(parts->version.size + 1, STREAM_ALIGNMENT) +
                           style->version_padding);
    write_padded_name(parts->version, output);
    buffer_fill(output, 0, style->version_padding);
    buffer_u16(output, style->root_flags);
    buffer_u16(output, (uint32_t)list->count);
    for (size_t i = 0; i < list->count; i++) {
        list->headers[i] = output->size;
        buffer_u64(output, 0);
        write_padded_name(name_of(parts, &list->items[i]), output);
    }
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

bool metadata_write(const MetadataParts *parts, Buffer *output, Error *error)
{
    if (!check_limits(parts->builder, error))
        return false;
    StreamList list = {0};
    list_streams(parts, &list);
    write_root(parts, &list, output);
    for (size_t i = 0; i < list.count; i++) {
        buffer_align(output, STREAM_ALIGNMENT);
        size_t start = output->size;
        write_stream(parts, &list.items[i], output);
        buffer_align(output, list.items[i].is_unpadded ? 1 : STREAM_ALIGNMENT);
        store_u32(output->data + list.headers[i], (uint32_t)start);
        store_u32(output->data + list.headers[i] + 4, (uint32_t)(output->size - start));
    }
    buffer_fill(output, 0, parts->style->end_padding);
    return true;
}
