#include "format/pdb/sequence_points.h"

#include "base/cursor.h"

/* `visible` is the latest point that was not hidden: positions are relative to it. */
static void read_position(Cursor *blob, SequencePoint *point, SequencePoint *visible)
{
    uint32_t lines = cursor_compressed(blob);
    uint32_t columns = lines ? (uint32_t)cursor_compressed_signed(blob) : cursor_compressed(blob);
    if (!lines && !columns) {
        point->line = point->end_line = HIDDEN_LINE;
        return;
    }
    if (visible->document) {
        point->line = visible->line + (uint32_t)cursor_compressed_signed(blob);
        point->column = visible->column + (uint32_t)cursor_compressed_signed(blob);
    } else {
        point->line = cursor_compressed(blob);
        point->column = cursor_compressed(blob);
    }
    point->end_line = point->line + lines;
    point->end_column = point->column + columns;
    if (MAXIMUM(point->line, point->end_line) > LAST_LINE ||
        MAXIMUM(point->column, point->end_column) > LAST_COLUMN)
        cursor_fail(blob);
    *visible = *point;
}

bool sequence_points_read(SequencePoints *points, const Metadata *pdb, uint32_t method,
                          Error *error)
{
    points->count = 0;
    Cursor blob = cursor_over(metadata_blob(pdb, METHOD_DEBUG_SEQUENCE_POINTS, method));
    if (!blob.bytes.size)
        return true;
    cursor_compressed(&blob); /* The locals' signature, which the method body also has. */
    uint32_t document = metadata_number(pdb, METHOD_DEBUG_DOCUMENT, method), offset = 0;
    if (!document && cursor_remaining(&blob))
        document = cursor_compressed(&blob);

    SequencePoint visible = {0};
    while (cursor_remaining(&blob)) {
        uint32_t advance = cursor_compressed(&blob);
        if (!advance && points->count) {
            document = cursor_compressed(&blob);
            continue;
        }
        SequencePoint point = {.offset = offset += advance, .document = document};
        read_position(&blob, &point, &visible);
        if (document - 1 >= pdb->rows[TABLE_DOCUMENT] || offset > COMPRESSED_MAX)
            cursor_fail(&blob);
        VECTOR_PUSH(points, point);
    }
    if (blob.failed)
        points->count = 0;
    return !blob.failed || FAIL(error, "its sequence points in the PDB are damaged");
}

static void write_position(Buffer *blob, const SequencePoint *point, const SequencePoint *visible)
{
    buffer_compressed(blob, point->end_line - point->line);
    if (point->end_line > point->line)
        buffer_compressed_signed(blob, (int32_t)(point->end_column - point->column));
    else
        buffer_compressed(blob, point->end_column - point->column);
    if (visible) {
        buffer_compressed_signed(blob, (int32_t)(point->line - visible->line));
        buffer_compressed_signed(blob, (int32_t)(point->column - visible->column));
    } else {
        buffer_compressed(blob, point->line);
        buffer_compressed(blob, point->column);
    }
}

static uint32_t only_document(const SequencePoints *points)
{
    VECTOR_EACH (point, points)
        if (point->document != points->items[0].document)
            return 0;
    return points->items[0].document;
}

uint32_t sequence_points_write(const SequencePoints *points, uint32_t locals, Buffer *blob)
{
    if (!points->count)
        return 0;
    uint32_t document = only_document(points);
    buffer_compressed(blob, locals);
    if (!document)
        buffer_compressed(blob, points->items[0].document);

    const SequencePoint *previous = NULL, *visible = NULL;
    VECTOR_EACH (point, points) {
        if (previous && point->document != previous->document) {
            buffer_compressed(blob, 0);
            buffer_compressed(blob, point->document);
        }
        buffer_compressed(blob, point->offset - (previous ? previous->offset : 0));
        if (sequence_point_is_hidden(point)) {
            buffer_u16(blob, 0);
        } else {
            write_position(blob, point, visible);
            visible = point;
        }
        previous = point;
    }
    return document;
}

const SequencePoint *sequence_points_nearest(const SequencePoints *points, uint32_t offset)
{
    const SequencePoint *found = NULL;
    VECTOR_EACH (point, points)
        if (!sequence_point_is_hidden(point) && (!found || point->offset <= offset))
            found = point;
    return found;
}
