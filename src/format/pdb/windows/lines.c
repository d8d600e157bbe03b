/* Sequence points, from a compiland's subsections in the C13 format. A method has one subsection of
 * lines, which has a block for each run of lines in one file. */
#include "format/pdb/windows/converter.h"

enum {
    DEBUG_S_LINES = 0xF2,
    DEBUG_S_FILECHKSMS = 0xF4,
    LINES_HAVE_COLUMNS = 1,

    /* A line's 32 bits hold its number, and then how many more lines the statement takes. */
    LINE_BITS = 24,
    EXTRA_LINES_MASK = 0x7F,
    NATIVE_HIDDEN_LINE = 0xF00F00,
};

typedef struct Subsection {
    uint32_t kind;
    Span bytes;
} Subsection;

static Subsection take_subsection(Cursor *list)
{
    uint32_t kind = cursor_u32(list);
    Subsection subsection = {kind, cursor_span(list, cursor_u32(list))};
    if (cursor_remaining(list))
        cursor_align(list, sizeof(uint32_t));
    return subsection;
}

static Span find_checksums(Span subsections)
{
    for (Cursor list = cursor_over(subsections); cursor_remaining(&list);) {
        Subsection subsection = take_subsection(&list);
        if (subsection.kind == DEBUG_S_FILECHKSMS)
            return subsection.bytes;
    }
    return (Span){0};
}

/* A Portable PDB cannot hold an empty span, so that becomes one column wide. */
static SequencePoint take_point(Cursor *lines, Cursor *columns, uint32_t document)
{
    uint32_t offset = cursor_u32(lines), bits = cursor_u32(lines);
    uint32_t line = bits & ((1U << LINE_BITS) - 1);
    uint32_t column = cursor_u16(columns), end_column = cursor_u16(columns);
    if (line == HIDDEN_LINE || line == NATIVE_HIDDEN_LINE)
        return (SequencePoint){offset, document, HIDDEN_LINE, .end_line = HIDDEN_LINE};
    uint32_t end_line = line + (bits >> LINE_BITS & EXTRA_LINES_MASK);
    column = MINIMUM(MAXIMUM(column, 1), LAST_COLUMN - 1);
    if (line == end_line && end_column <= column)
        end_column = column + 1;
    return (SequencePoint){offset, document, line, column, end_line, end_column};
}

typedef struct PointReader {
    Converter *converter;
    Span checksums;
    SequencePoints points;
} PointReader;

static void point_reader_deinit(PointReader *reader)
{
    vector_deinit(&reader->points);
}

static void read_line_block(PointReader *reader, Cursor *table, bool has_columns)
{
    Cursor file = cursor_at(reader->checksums, cursor_u32(table));
    uint32_t document = convert_file(reader->converter, &file);
    uint64_t count = cursor_u32(table);
    cursor_skip(table, sizeof(uint32_t)); /* The block's size. */
    Cursor lines = cursor_over(cursor_span(table, count * 2 * sizeof(uint32_t)));
    Cursor columns = cursor_over(cursor_span(table, has_columns * count * 2 * sizeof(uint16_t)));
    if (file.failed)
        cursor_fail(table);
    while (cursor_remaining(&lines))
        VECTOR_PUSH(&reader->points, take_point(&lines, &columns, document));
}

/* In a Portable PDB the offsets must rise. Of several points at one offset, only the last has code.
 */
static void put_in_order(SequencePoints *points, uint32_t code_size)
{
    VECTOR_SORT(points, compare_u32);
    VECTOR_REMOVE_IF(point, points,
                     point->offset >= code_size ||
                         (point < VECTOR_LAST(points) && point[1].offset == point->offset));
}

static void store_points(Converter *converter, ConvertedMethod *method, SequencePoints *points)
{
    put_in_order(points, method->code_size);
    if (!points->count)
        return;
    KnownGuid language = converter->languages.items[points->items[0].document - 1];
    method->is_visual_basic = language == GUID_VISUAL_BASIC;
    method->document = sequence_points_write(points, token_row(method->locals), &converter->blob);
    method->sequence_points = builder_blob(&converter->pdb, converter_take_blob(converter));
}

static bool convert_table(PointReader *reader, Span bytes, const Map *by_address)
{
    Cursor table = cursor_over(bytes);
    CodeAddress address = {.offset = cursor_u32(&table)};
    address.segment = cursor_u16(&table);
    bool has_columns = cursor_u16(&table) & LINES_HAVE_COLUMNS;
    cursor_skip(&table, sizeof(uint32_t)); /* The size of the code. */
    ConvertedMethod *method = map_get_pointer(by_address, MAP_KEY(address));
    reader->points.count = 0;
    while (method && cursor_remaining(&table))
        read_line_block(reader, &table, has_columns);
    if (method && !table.failed)
        store_points(reader->converter, method, &reader->points);
    return !table.failed;
}

bool convert_lines(Converter *converter, Span subsections, const Map *by_address)
{
    CLEANUP(point_reader_deinit)
    PointReader reader = {converter, .checksums = find_checksums(subsections)};
    Cursor list = cursor_over(subsections);
    while (cursor_remaining(&list)) {
        Subsection subsection = take_subsection(&list);
        if (subsection.kind == DEBUG_S_LINES &&
            !convert_table(&reader, subsection.bytes, by_address))
            return false;
    }
    return !list.failed;
}
