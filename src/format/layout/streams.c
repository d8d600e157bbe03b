#include "format/layout/streams.h"

#include "base/varint.h"

enum {
    MOST_PADDING = 4096,
    KEPT_HEAP_FLAGS = UINT8_MAX & ~HAS_EXTRA_DATA,
};

/* The numbers of a style in their stored order, each with its largest value. */
/* clang-format off */
#define STYLE_NUMBERS(X) \
    X(root_version, UINT32_MAX) \
    X(root_reserved, UINT32_MAX) \
    X(root_flags, UINT16_MAX) \
    X(version_padding, MOST_PADDING) \
    X(end_padding, MOST_PADDING) \
    X(is_uncompressed, 1) \
    X(tables_reserved, UINT32_MAX) \
    X(tables_version, UINT32_MAX) \
    X(row_id_bits, UINT8_MAX) \
    X(heap_flags, UINT8_MAX) \
    X(rows_padding, MOST_PADDING) \
    X(stream_count, MOST_STREAMS)
/* clang-format on */

/* The reader, like the runtime, could take a stream of such a name for one of its own. */
static bool is_reserved_name(Span name)
{
    for (StreamKind kind = 0; kind < STREAM_OTHER; kind++)
        if (span_equal_in_any_case(name, stream_name(kind)))
            return true;
    return span_is(name, UNCOMPRESSED_TABLES) || span_is(name, "#Schema") ||
           span_equal_in_any_case(name, SPAN("#JTD")) || span_find(name, 0) < name.size;
}

/* A bit for each table that metadata of this kind can have. */
static uint64_t possible_tables(bool is_pdb)
{
    uint64_t tables = 0;
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (schema_table_name(table) && is_pdb == (table >= TABLE_DOCUMENT))
            tables |= (uint64_t)1 << table;
    return tables;
}

/* Recording. */

static void put_style(Buffer *output, const MetadataStyle *style)
{
#define PUT(field, most) put_number(output, style->field);
    STYLE_NUMBERS(PUT)
    put_number(output, style->empty_tables);
    put_number(output, style->sorted_tables);
    for (const StreamStyle *stream = style->streams; stream < style->streams + style->stream_count;
         stream++) {
        put_number(output, stream->kind << 1 | stream->is_unpadded);
        if (stream->kind == STREAM_OTHER) {
            put_bytes(output, stream->name);
            put_bytes(output, stream->bytes);
        }
    }
}

static StreamKind kind_of(const Metadata *metadata, StreamHeader header)
{
    const Span streams[STREAM_OTHER] = {metadata->pdb_id,       metadata->tables, metadata->strings,
                                        metadata->user_strings, metadata->guids,  metadata->blobs};
    Span name =
        span_is(header.name, UNCOMPRESSED_TABLES) ? stream_name(STREAM_TABLES) : header.name;
    for (StreamKind kind = 0; kind < STREAM_OTHER; kind++)
        if (span_equal(name, stream_name(kind)) && streams[kind].data &&
            (size_t)(streams[kind].data - metadata->bytes.data) == header.offset)
            return kind;
    return STREAM_OTHER;
}

/* Returns false unless the streams follow each other in the order of their list. */
static bool read_streams(MetadataStyle *style, const Metadata *metadata, Cursor *root)
{
    bool is_plain = true;
    uint64_t end = 0;
    unsigned kinds_seen = 0;
    for (unsigned left = cursor_u16(root); left > 0 && !root->failed; left--) {
        StreamHeader header = metadata_stream_header(root);
        StreamStyle stream = {kind_of(metadata, header), header.size % 4, .name = header.name};
        is_plain &= !end || header.offset == ALIGN_UP(end, 4);
        end = (uint64_t)header.offset + header.size;
        bool is_sound = stream.kind == STREAM_OTHER ? !is_reserved_name(header.name) &&
                                                          span_slice(metadata->bytes, header.offset,
                                                                     header.size, &stream.bytes)
                                                    : !(kinds_seen >> stream.kind & 1);
        kinds_seen |= 1U << stream.kind;
        if (is_sound && style->stream_count < MOST_STREAMS)
            style->streams[style->stream_count++] = stream;
        else
            is_plain = false;
        style->is_uncompressed |=
            stream.kind == STREAM_TABLES && span_is(header.name, UNCOMPRESSED_TABLES);
    }
    style->end_padding = (uint32_t)MINIMUM(span_skip(metadata->bytes, end).size, MOST_PADDING);
    return is_plain;
}

static void read_table_header(MetadataStyle *style, const Metadata *metadata)
{
    Cursor header = cursor_over(metadata->tables);
    style->tables_reserved = cursor_u32(&header);
    style->tables_version = (uint32_t)cursor_u8(&header) << 16;
    style->tables_version |= cursor_u8(&header);
    style->heap_flags = cursor_u8(&header) & KEPT_HEAP_FLAGS;
    style->row_id_bits = cursor_u8(&header);
    style->empty_tables = cursor_u64(&header);
    style->sorted_tables = cursor_u64(&header);
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (metadata->rows[table])
            style->empty_tables &= ~((uint64_t)1 << table);
    /* Roslyn writes one zero, and then pads to a multiple of four. */
    size_t padding = metadata->rows_end.size;
    style->rows_padding = padding - 1 < 4 && metadata->tables.size % 4 == 0
                              ? 1
                              : (uint32_t)MINIMUM(padding, MOST_PADDING);
    if (metadata->has_deleted_rows)
        style->heap_flags &= ~(uint32_t)HAS_DELETED_ROWS; /* The text has that. */
}

bool streams_record(MetadataLayout *layout, const Metadata *metadata)
{
    Cursor root = cursor_at(metadata->bytes, sizeof(uint32_t));
    MetadataStyle style = {.root_version = cursor_u32(&root)};
    style.root_reserved = cursor_u32(&root);
    Span padding =
        span_skip(cursor_span(&root, cursor_u32(&root)), ALIGN_UP(metadata->version.size + 1, 4));
    style.version_padding = (uint32_t)MINIMUM(padding.size, MOST_PADDING) / 4 * 4;
    style.root_flags = cursor_u16(&root);
    bool is_plain = read_streams(&style, metadata, &root);
    read_table_header(&style, metadata);

    CLEANUP(buffer_deinit) Buffer usual = {0};
    MetadataStyle roslyns = metadata_default_style(metadata->rows, metadata->pdb_id.size);
    put_style(&usual, &roslyns);
    put_style(&layout->streams, &style);
    if (span_equal(buffer_span(&usual), buffer_span(&layout->streams)))
        layout->streams.size = 0;
    return is_plain && !span_trim_zeros(padding).size && !span_trim_zeros(metadata->rows_end).size;
}

/* Applying. */

static bool take_stream(Cursor *input, StreamStyle *stream, unsigned *kinds_seen)
{
    uint32_t code = take_at_most(input, STREAM_OTHER << 1 | 1);
    *stream = (StreamStyle){code >> 1, .is_unpadded = code & 1};
    if (stream->kind == STREAM_OTHER) {
        stream->name = take_bytes(input);
        stream->bytes = take_bytes(input);
        return !is_reserved_name(stream->name);
    }
    bool is_repeated = *kinds_seen >> stream->kind & 1;
    *kinds_seen |= 1U << stream->kind;
    return !is_repeated;
}

static bool take_style(Cursor *input, MetadataStyle *style, bool is_pdb)
{
#define TAKE(field, most) style->field = take_at_most(input, most);
    STYLE_NUMBERS(TAKE)
    style->heap_flags &= KEPT_HEAP_FLAGS & (style->is_uncompressed ? ~HAS_DELETED_ROWS : ~0);
    style->empty_tables = take_number(input) & possible_tables(is_pdb);
    style->sorted_tables = take_number(input);
    unsigned kinds_seen = is_pdb ? 0 : 1U << STREAM_PDB;
    for (size_t i = 0; i < style->stream_count; i++)
        if (!take_stream(input, &style->streams[i], &kinds_seen))
            return false;
    return cursor_finished(input) && style->version_padding % 4 == 0;
}

MetadataStyle streams_style(const MetadataLayout *layout, const Builder *builder, bool is_pdb)
{
    Cursor input = cursor_over(buffer_span(&layout->streams));
    MetadataStyle style = {0};
    return take_style(&input, &style, is_pdb) ? style
                                              : metadata_default_style(builder->rows, is_pdb);
}
