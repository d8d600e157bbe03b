/* Where a tool writes its result, piece by piece and in order. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct Sink {
    /* One thread at a time calls it. A failure ends the tool's work, with that error. */
    bool (*write)(void *context, Span bytes, Error *error);
    void *context;
} Sink;

/* Appends to the buffer, and never fails. */
Sink sink_to_buffer(Buffer *buffer);
