/* Messages on a stream: a header with the length, and then JSON. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"
#include "os/stream.h"

typedef struct WireReader {
    Stream stream;
    Buffer bytes; /* Read, and not yet taken. */
} WireReader;

/* Closes the stream. */
void wire_reader_deinit(WireReader *reader);

typedef enum WireOutcome {
    WIRE_MESSAGE,
    WIRE_MALFORMED, /* It has been passed over. */
    WIRE_END,
} WireOutcome;

/* Waits for the next message, which is an object. The caller releases it. */
WireOutcome wire_read(WireReader *reader, json_t **message, Error *error);

/* Takes over the reference. A client that has gone is noticed by the reader. */
void wire_write(Stream stream, json_t *message);
