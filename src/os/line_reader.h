/* The lines of a script or a list that the user gave. Each is there as soon as it is complete, so
 * the file may be a pipe that is still being written. */
#pragma once

#include "os/file.h"

/* Can be released when zeroed. */
typedef struct LineReader {
    const char *path;
    int descriptor; /* Closed once the file has ended. */
    Buffer bytes, converted;
    Span text;       /* Of all the bytes so far. */
    size_t offset;   /* In the text, of the ending of the last line. */
    unsigned number; /* Of the last line, from 1. */
    bool has_failed;
} LineReader;

MUST_CHECK bool line_reader_init(LineReader *reader, const char *path, Error *error);
void line_reader_deinit(LineReader *reader);

/* Gives a line without its ending, which lasts until the next call. False at the end, and on a
 * failure, which sets `has_failed` and the error. */
MUST_CHECK bool line_reader_next(LineReader *reader, Span *line, Error *error);
