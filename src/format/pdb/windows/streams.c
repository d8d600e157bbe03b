#include "format/pdb/windows/streams.h"

enum {
    INFO_STREAM = 1,
    DBI_STREAM = 3,

    /* Offsets in the info stream, the string table, the DBI stream and an entry for a compiland. */
    INFO_AGE = 8,
    STRINGS_SIZE = 8,
    DBI_AGE = 8,
    DBI_GLOBAL_SYMBOLS = 20,
    DBI_HEADER_SIZE = 64,
    COMPILAND_STREAM = 34,
    COMPILAND_NAMES = 64,
};

static Span spend_on(PdbStreams *streams, Span bytes)
{
    return effort_spend(&streams->effort, bytes.size) ? bytes : (Span){0};
}

static Span string_at(PdbStreams *streams, Span strings, uint32_t offset)
{
    Span rest = effort_is_left(&streams->effort) ? span_skip(strings, offset) : (Span){0};
    return spend_on(streams, span_split(&rest, 0));
}

Span pdb_streams_string(PdbStreams *streams, uint32_t offset)
{
    return string_at(streams, streams->strings, offset);
}

Span pdb_streams_named(PdbStreams *streams, Span name)
{
    uint32_t number = (uint32_t)map_get(&streams->named, name);
    return number ? spend_on(streams, msf_stream(&streams->msf, number)) : (Span){0};
}

/* After the count and the capacity come two bit vectors, of the used and the deleted buckets. */
uint32_t hash_table_header(Cursor *table)
{
    uint32_t count = cursor_u32(table);
    cursor_skip(table, sizeof(uint32_t));
    for (int vector = 0; vector < 2; vector++)
        cursor_skip(table, (uint64_t)cursor_u32(table) * sizeof(uint32_t));
    return count;
}

static bool read_info(PdbStreams *streams)
{
    Cursor info = cursor_at(msf_stream(&streams->msf, INFO_STREAM), INFO_AGE);
    streams->age = cursor_u32(&info);
    streams->guid = guid_from_bytes(cursor_span(&info, sizeof(Guid)));
    Span names = cursor_span(&info, cursor_u32(&info));
    for (uint32_t count = hash_table_header(&info); count && !info.failed; count--) {
        Span name = string_at(streams, names, cursor_u32(&info));
        map_put(&streams->named, name, cursor_u32(&info));
    }
    return !info.failed;
}

static bool read_strings(PdbStreams *streams)
{
    Span stream = pdb_streams_named(streams, SPAN("/names"));
    Cursor table = cursor_at(stream, STRINGS_SIZE);
    streams->strings = cursor_span(&table, cursor_u32(&table));
    return !stream.size || !table.failed;
}

/* A tool that adds a stream raises the age in the info stream. The image has the DBI stream's. */
static bool read_dbi(PdbStreams *streams)
{
    Span stream = msf_stream(&streams->msf, DBI_STREAM);
    Cursor field = cursor_at(stream, DBI_AGE), body = cursor_at(stream, DBI_HEADER_SIZE);
    uint32_t age = cursor_u32(&field);
    if (age)
        streams->age = age;
    field = cursor_at(stream, DBI_GLOBAL_SYMBOLS);
    uint16_t symbols = cursor_u16(&field);
    streams->global_symbols = symbols ? msf_stream(&streams->msf, symbols) : (Span){0};
    cursor_skip(&field, sizeof(uint16_t));
    streams->compilands = cursor_span(&body, cursor_u32(&field));
    return !stream.size || !body.failed;
}

bool pdb_streams_init(PdbStreams *streams, Span file, uint64_t budget, Error *error)
{
    *streams = (PdbStreams){.effort.allowed = budget};
    return msf_init(&streams->msf, file, error) &&
           (read_info(streams) || FAIL(error, "its info stream is damaged")) &&
           (read_strings(streams) || FAIL(error, "its string table is damaged")) &&
           (read_dbi(streams) || FAIL(error, "its DBI stream is damaged"));
}

void pdb_streams_deinit(PdbStreams *streams)
{
    map_deinit(&streams->named);
    msf_deinit(&streams->msf);
}

Compiland compiland_read(PdbStreams *streams, Cursor *list)
{
    Cursor entry = cursor_at(cursor_span(list, COMPILAND_NAMES), COMPILAND_STREAM);
    cursor_terminated(list);
    cursor_terminated(list);
    cursor_align(list, sizeof(uint32_t));
    Cursor stream = cursor_over(spend_on(streams, msf_stream(&streams->msf, cursor_u16(&entry))));
    /* The symbols start with the version of their format. */
    Span symbols = span_skip(cursor_span(&stream, cursor_u32(&entry)), sizeof(uint32_t));
    Span c11_lines = cursor_span(&stream, cursor_u32(&entry));
    Span lines = cursor_span(&stream, cursor_u32(&entry));
    if (stream.failed)
        cursor_fail(list);
    return (Compiland){symbols, lines, c11_lines.size};
}
