/* Where a tool writes its result, piece by piece and in order. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct Sink {
    /* Called by one thread at a time. If it fails, the tool stops and returns that error. */
    bool (*write)(void *context, Span bytes, Error *error);
    void *context;
} Sink;

/* Appends to the buffer, and never fails. */
Sink sink_to_buffer(Buffer *buffer);
