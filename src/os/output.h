/* Where a command writes its result. Standard output, a device or a pipe is written directly. Any
 * other path gets a file, by the rules of os/replacement.h. */
#pragma once

#include "os/replacement.h"

/* Can be released when zeroed. */
typedef struct Output {
    const char *path; /* For messages. Borrowed. */
    int descriptor;
    bool is_file;
    Replacement replacement; /* Of a file. What is added to it is committed with the file. */
} Output;

/* A path of null or STANDARD_STREAM means standard output. */
MUST_CHECK bool output_init(Output *output, Destination destination, Error *error);

/* Drops a file that was not committed. */
void output_deinit(Output *output);
MUST_CHECK bool output_write(Output *output, Span bytes, Error *error);
MUST_CHECK bool output_commit(Output *output, Error *error);
