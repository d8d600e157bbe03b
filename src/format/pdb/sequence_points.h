/* The map from IL offsets to source lines (Portable PDB, "Sequence Points Blob"). */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "format/metadata/reader.h"

enum {
    HIDDEN_LINE = 0xFEEFEE,
    LAST_LINE = 0x1FFFFFFF,
    LAST_COLUMN = 0xFFFF,
};

/* Lines and columns count from 1, and the end column is the one after the last. A hidden point has
 * HIDDEN_LINE for both lines and 0 for both columns. */
typedef struct SequencePoint {
    uint32_t offset;
    uint32_t document;
    uint32_t line, column, end_line, end_column;
} SequencePoint;

typedef VECTOR(SequencePoint) SequencePoints;

static inline bool sequence_point_is_hidden(const SequencePoint *point)
{
    return point->line == HIDDEN_LINE;
}

/* Replaces the contents of `points` with a method's, in the order of their offsets. */
MUST_CHECK bool sequence_points_read(SequencePoints *points, const Metadata *pdb, uint32_t method,
                                     Error *error);

/* The last non-hidden sequence point at or before the offset; else the first after it; or null. */
const SequencePoint *sequence_points_nearest(const SequencePoints *points, uint32_t offset);

/* Appends the blob for points whose offsets rise, and whose ends follow their starts. Returns the
 * value for the method's Document column. `locals` is the StandAloneSig row of its locals. */
uint32_t sequence_points_write(const SequencePoints *points, uint32_t locals, Buffer *blob);
