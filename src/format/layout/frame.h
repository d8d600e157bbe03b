/* The *frame* is an image without its pieces (see pieces.h): headers, directories, padding, stamps
 * and the strong name. The layout has the place of each piece, and the frame as its difference from
 * the one that the assembler would write.
 *
 * The frame is used only while the image has the same *shape*: the same settings, and pieces of the
 * same sizes. Any other edit gives an image that is laid out anew. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/fingerprint.h"

/* Returns whether the frame is Roslyn's. Records nothing if the image has parts that no frame can
 * hold. */
bool frame_record(Layout *layout, const ModuleContents *original);

/* Writes the pieces of an assembled image into the original's frame, in an empty buffer. Fails if
 * they do not fit. The frame's stamps and signature are then stale, unless frame_is_original. */
MUST_CHECK bool frame_apply(const Layout *layout, const ModuleContents *assembled, Buffer *image);

/* Whether these are the original's bytes, up to the end of its last section. */
bool frame_is_original(const Layout *layout, Span image);
