/* The *pieces* of an image are the runs of bytes that its text gives: the metadata, each body, each
 * field's data, each resource, and the contents of the debug directory. An original and its
 * reassembly have the same list of pieces, in other places. */
#pragma once

#include "base/vector.h"
#include "format/metadata/fingerprint.h"

typedef struct ImagePiece {
    Span bytes;
    uint32_t offset, size; /* In the original. Zeros follow the bytes of data, up to that size. */
    Column column;         /* The cell that locates the piece; COLUMN_COUNT if there is none. */
    uint32_t row;
    uint32_t header_size; /* How many bytes at a body's start are left out of the piece. */
} ImagePiece;

typedef VECTOR(ImagePiece) ImagePieces;

/* Lists the pieces, with their places in that module. The metadata is the first that is no body.
 * Fails if any is unreadable. */
MUST_CHECK bool pieces_list(ImagePieces *pieces, const ModuleContents *contents);

/* A body that is not as the assembler would write it leaves part of itself to the frame. That is
 * its first byte if only an idle `init` flag differs, and otherwise all but its code. Returns the
 * size of that part of the header, or zero. `scratch` is any buffer. */
uint32_t piece_unusual_header_size(const ImagePiece *body, Buffer *scratch);

/* Takes that part out of the piece, and returns a hash of what it means. */
uint64_t piece_narrow(ImagePiece *body, uint32_t header_size);

/* Whether the piece is a body that must lie at a multiple of four. */
static inline bool piece_is_fat_body(const ImagePiece *piece)
{
    return piece->column == METHOD_RVA && (piece->header_size || span_at(piece->bytes, 0) & 1);
}
