/* The container of a Windows PDB, the Multi-Stream Format: numbered streams, each scattered over
 * blocks of one size. An Msf borrows the file, and owns the streams that it has put together. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct MsfStream {
    uint32_t size;
    Span blocks; /* Their numbers, of four bytes each. */
    Span bytes;  /* Empty until the stream is first asked for. */
} MsfStream;

/* Can be released when zeroed, and after a failure. */
typedef struct Msf {
    Span file;
    uint32_t block_size;
    MsfStream *streams;
    uint32_t stream_count;
    Arena arena;
} Msf;

bool msf_has_magic(Span file);

/* Checks that every stream lies within the file, and that together they are no larger than it. */
MUST_CHECK bool msf_init(Msf *msf, Span file, Error *error);
void msf_deinit(Msf *msf);

/* Empty if there is no such stream. */
Span msf_stream(Msf *msf, uint32_t number);
