/* Raw Deflate, in which PDBs and source files are embedded. Both functions append to `output`. */
#pragma once

#include "base/buffer.h"

void deflate_compress(Buffer *output, Span bytes);

/* Fails unless the stream is valid and expands to exactly `size` bytes. */
MUST_CHECK bool deflate_expand(Buffer *output, Span stream, size_t size);
