#include "format/metadata/reader.h"

#include "base/vector.h"

/* Obfuscators add decoy streams with the names of the real ones. Which stream wins depends on
 * whether the runtime uses its reader of compressed (#~) or of uncompressed (#-) tables. */
typedef struct Streams {
    bool of_pdb, uncompressed;
    Span tables, uncompressed_tables, pdb, minimal_delta;
} Streams;

StreamHeader metadata_stream_header(Cursor *root)
{
    StreamHeader header = {.offset = cursor_u32(root)};
    header.size = cursor_u32(root);
    header.name = cursor_terminated(root);
    cursor_align(root, 4);
    return header;
}

static bool is_uncompressed(Cursor root, unsigned count)
{
    while (count-- > 0 && !root.failed) {
        Span name = metadata_stream_header(&root).name;
        if (span_is(name, "#-") || span_is(name, "#Schema"))
            return true;
    }
    return false;
}

/* The runtime's reader of compressed tables takes the last stream of a given name. Its reader of
 * uncompressed tables takes the first, and ignores case. */
static Span *stream_named(Metadata *metadata, Streams *streams, Span name)
{
    const struct {
        const char *name;
        Span *stream;
    } known[] = {
        {"#~", &streams->tables},    {"#-", &streams->uncompressed_tables},
        {"#Pdb", &streams->pdb},     {"#Strings", &metadata->strings},
        {"#Blob", &metadata->blobs}, {"#US", &metadata->user_strings},
        {"#GUID", &metadata->guids}, {"#JTD", &streams->minimal_delta},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (streams->uncompressed
                ? span_equal_in_any_case(name, span_of(known[i].name)) && !known[i].stream->data
                : span_is(name, known[i].name))
            return known[i].stream;
    return NULL;
}

/* ECMA-335 II.24.2.1. */
static bool read_root(Metadata *metadata, Span bytes, Streams *streams, Error *error)
{
    Cursor root = cursor_over(bytes);
    if (cursor_u32(&root) != METADATA_SIGNATURE)
        return FAIL(error, "the metadata does not start with \"BSJB\"");
    cursor_skip(&root, 8);
    Span padded_version = cursor_span(&root, cursor_u32(&root));
    metadata->version = span_split(&padded_version, 0);
    cursor_skip(&root, 2);
    unsigned count = cursor_u16(&root);
    streams->uncompressed = is_uncompressed(root, count);
    while (count-- > 0 && !root.failed) {
        StreamHeader header = metadata_stream_header(&root);
        Span *stream = stream_named(metadata, streams, header.name);
        if (stream && !span_slice(bytes, header.offset, header.size, stream))
            return FAIL(error, "the metadata is cut short: its stream %.*s runs past the end",
                        SPAN_ARGS(header.name));
    }
    if (root.failed)
        return FAIL(error, "the metadata is cut short within its list of streams");
    while (metadata->strings.size && metadata->strings.data[metadata->strings.size - 1])
        metadata->strings.size--;
    if (!streams->tables.data)
        streams->tables = streams->uncompressed_tables;
    return streams->tables.size || FAIL(error, "the metadata has no table stream");
}

/* In an assembly, the runtime ignores the row count of a table that it does not know, and it knows
 * none of the PDB tables. */
static bool read_row_counts(Cursor *cursor, uint64_t present, bool of_pdb, uint32_t *rows,
                            Error *error)
{
    for (unsigned table = 0; table < 64; table++) {
        if (!(present >> table & 1))
            continue;
        uint32_t count = cursor_u32(cursor);
        if (!of_pdb && table > TABLE_CONSTRAINT)
            continue;
        if (!schema_table_name(table))
            return FAIL(error, "the metadata has an unknown table, number 0x%02x", table);
        rows[table] = count;
        if (rows[table] > TOKEN_MAX_ROW)
            return FAIL(error, "the %s table claims %u rows, more than a token can number",
                        schema_table_name(table), rows[table]);
    }
    return !cursor->failed || FAIL(error, "the metadata is cut short within its row counts");
}

/* A PDB refers to its assembly's tables, and lists their sizes since index widths depend on them.
 */
static bool read_pdb_stream(Metadata *metadata, Span stream, uint32_t *rows, Error *error)
{
    Cursor cursor = cursor_over(stream);
    metadata->pdb_id = cursor_span(&cursor, PDB_ID_SIZE);
    metadata->pdb_entry_point = cursor_u32(&cursor);
    uint64_t present = cursor_u64(&cursor);
    return read_row_counts(&cursor, present, true, rows, error);
}

static bool place_columns(Metadata *metadata, Cursor *data, const uint32_t *all_rows,
                          unsigned wide_heaps, Error *error)
{
    for (Column first = 0, end = 0; first < COLUMN_COUNT; first = end) {
        Table table = schema_columns[first].table;
        unsigned stride = 0;
        for (; end < COLUMN_COUNT && schema_columns[end].table == table; end++) {
            metadata->columns[end].width = (uint8_t)schema_column_width(end, all_rows, wide_heaps);
            stride += metadata->columns[end].width;
        }
        Span cells = cursor_span(data, (uint64_t)stride * metadata->rows[table]);
        if (data->failed)
            return FAIL(error, "the metadata is cut short: the %u rows of the %s table do not fit",
                        metadata->rows[table], schema_table_name(table));
        for (Column column = first; column < end; column++) {
            ColumnView *view = &metadata->columns[column];
            *view = (ColumnView){cells.data, metadata->rows[table], (uint8_t)stride, view->width};
            cells = span_skip(cells, view->width);
        }
    }
    metadata->tables = data->bytes;
    metadata->rows_end = cursor_rest(data);
    return true;
}

/* ECMA-335 II.24.2.6. */
static bool read_tables(Metadata *metadata, const Streams *streams, Error *error)
{
    Cursor cursor = cursor_at(streams->tables, 6);
    unsigned heap_sizes = cursor_u8(&cursor);
    cursor_skip(&cursor, 1);
    uint64_t present = cursor_u64(&cursor);
    cursor_skip(&cursor, 8); /* The mask of sorted tables, which is not trusted. */
    if (!read_row_counts(&cursor, present, streams->of_pdb, metadata->rows, error))
        return false;
    if (heap_sizes & HAS_EXTRA_DATA)
        cursor_skip(&cursor, 4);
    metadata->has_deleted_rows = streams->uncompressed && heap_sizes & HAS_DELETED_ROWS;

    uint32_t all_rows[TABLE_COUNT];
    memcpy(all_rows, metadata->rows, sizeof all_rows);
    if (streams->uncompressed && streams->minimal_delta.data) {
        memset(all_rows, UINT8_MAX, sizeof all_rows); /* Every index is wide. */
        heap_sizes = WIDE_STRINGS | WIDE_GUIDS | WIDE_BLOBS;
    }
    if (streams->of_pdb && streams->pdb.size &&
        !read_pdb_stream(metadata, streams->pdb, all_rows, error))
        return false;
    return place_columns(metadata, &cursor, all_rows, heap_sizes, error);
}

static void index_runs(Metadata *metadata, Column pointers)
{
    Table table = schema_columns[pointers].target;
    uint32_t count = metadata->rows[table];
    uint32_t *order = ARENA_NEW(&metadata->arena, uint32_t, count + 1);
    uint32_t *positions = ARENA_NEW(&metadata->arena, uint32_t, count + 1);
    for (uint32_t position = 1; position <= count; position++) {
        uint32_t row = metadata_number(metadata, pointers, position);
        order[position] = row <= count ? row : 0;
        positions[order[position]] = position;
    }
    metadata->run_order[table] = order;
    metadata->run_position[table] = positions;
}

static bool read_metadata(Metadata *metadata, Span bytes, bool of_pdb, Error *error)
{
    *metadata = (Metadata){.bytes = bytes};
    Streams streams = {.of_pdb = of_pdb};
    if (!read_root(metadata, bytes, &streams, error) || !read_tables(metadata, &streams, error))
        return false;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (schema_columns[column].is_key)
            metadata->keys[schema_columns[column].table] =
                metadata_index(metadata, column, &metadata->arena);
    static const Column pointers[] = {FIELD_PTR_FIELD, METHOD_PTR_METHOD, PARAM_PTR_PARAM,
                                      EVENT_PTR_EVENT, PROPERTY_PTR_PROPERTY};
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        if (metadata->columns[pointers[i]].rows)
            index_runs(metadata, pointers[i]);
    return true;
}

bool metadata_init(Metadata *metadata, Span bytes, Error *error)
{
    return read_metadata(metadata, bytes, false, error);
}

bool metadata_init_pdb(Metadata *metadata, Span bytes, Error *error)
{
    return read_metadata(metadata, bytes, true, error);
}

void metadata_deinit(Metadata *metadata)
{
    arena_deinit(&metadata->arena);
    *metadata = (Metadata){0};
}

Span metadata_string(const Metadata *metadata, Column column, uint32_t row)
{
    /* read_root has trimmed the heap to end in a zero, so strlen stays within it. */
    uint32_t offset = metadata_number(metadata, column, row);
    Span rest = span_skip(metadata->strings, offset);
    return offset && rest.size ? span_of((const char *)rest.data) : (Span){0};
}

bool metadata_blob_at(const Metadata *metadata, uint32_t offset, Span *blob)
{
    Cursor cursor = cursor_at(metadata->blobs, offset);
    *blob = offset ? cursor_counted(&cursor) : (Span){0};
    return !cursor.failed;
}

Span metadata_blob(const Metadata *metadata, Column column, uint32_t row)
{
    Span blob;
    return metadata_blob_at(metadata, metadata_number(metadata, column, row), &blob) ? blob
                                                                                     : (Span){0};
}

Guid metadata_guid(const Metadata *metadata, Column column, uint32_t row)
{
    size_t index = metadata_number(metadata, column, row);
    return index ? guid_from_bytes(span_skip(metadata->guids, (index - 1) * sizeof(Guid)))
                 : (Guid){0};
}

void metadata_prefetch(const Metadata *metadata, Token row)
{
    if (!metadata_has(metadata, row))
        return;
    Column column = schema_first_column(token_table(row));
    for (Column end = column + schema_column_count(token_table(row)); column < end; column++) {
        ColumnKind kind = schema_columns[column].kind;
        if (kind != KIND_STRING && kind != KIND_BLOB)
            continue;
        Span heap = kind == KIND_STRING ? metadata->strings : metadata->blobs;
        prefetch(span_skip(heap, metadata_number(metadata, column, token_row(row))).data);
    }
}

Token metadata_token(const Metadata *metadata, Column column, uint32_t row)
{
    const ColumnInfo *info = &schema_columns[column];
    uint32_t value = metadata_number(metadata, column, row);
    return info->kind == KIND_CODED ? coded_index_decode(info->target, value)
                                    : token_make(info->target, MINIMUM(value, TOKEN_MAX_ROW));
}

bool metadata_user_string(const Metadata *metadata, Token token, Span *units)
{
    Cursor cursor = cursor_at(metadata->user_strings, token_row(token));
    *units = cursor_counted(&cursor);
    units->size &= ~(size_t)1; /* The odd last byte only says whether the string is plain ASCII. */
    return token_table(token) == TABLE_USER_STRING && !cursor.failed;
}

Rows metadata_list(const Metadata *metadata, Column list, uint32_t row)
{
    Table members = schema_columns[list].target;
    uint32_t limit = metadata->rows[members] + 1;
    uint32_t first = metadata_number(metadata, list, row);
    uint32_t end =
        row < metadata->columns[list].rows ? metadata_number(metadata, list, row + 1) : limit;
    end = MINIMUM(end, limit);
    return first && first < end ? (Rows){first, end, metadata->run_order[members]} : (Rows){0};
}
