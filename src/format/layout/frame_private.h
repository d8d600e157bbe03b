/* What recording and applying a frame share. The frame's part has, in order:
 *
 * - a hash of the original, and one of its shape;
 * - the sizes from which the usual frame is planned, and the size of the image;
 * - a code for each piece, which is the step from its expected place, times two; plus one if a
 *   number follows, which is the size of a field's data or of an unusual body's header;
 * - each byte that lies in no piece, XORed with the usual frame's byte at that offset. */
#pragma once

#include "format/layout/frame.h"
#include "format/layout/pieces.h"
#include "format/pe/writer.h"

typedef struct ImageFrame {
    ImagePieces pieces;
    uint32_t code_size, resources_size, data_size, image_size;
    uint64_t shape;
    ImagePlan usual;
    uint32_t next_offset; /* Where the piece before ends. */
} ImageFrame;

void frame_deinit(ImageFrame *frame);

/* Where a piece would lie if it followed the one before. */
uint32_t frame_expected_offset(const ImageFrame *frame, const ImagePiece *piece);

/* Call it for each piece in turn, once that has its place and size. */
void frame_pass_piece(ImageFrame *frame, const ImagePiece *piece);

/* Call it after the last piece. Plans the usual frame, and completes the shape. */
void frame_plan(ImageFrame *frame, const ModuleContents *contents);

/* Calls `visit` for each run of the image that lies in no piece, in rising order. */
void frame_visit_gaps(const ImageFrame *frame,
                      void (*visit)(void *context, uint32_t offset, uint32_t size), void *context);

/* XORs the usual frame into the bytes that are to lie at `offset`. */
void frame_xor_usual(const ImageFrame *frame, uint32_t offset, uint8_t *bytes, uint32_t size);
