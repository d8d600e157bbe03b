/* The latest lines that commands and the program have written. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"

/* Empty and ready for use when zeroed. */
typedef struct Transcript {
    VECTOR(Buffer) lines; /* As line_add makes them. */
    Buffer unended;       /* The bytes of a line that the program is still writing. */
} Transcript;

void transcript_deinit(Transcript *transcript);

void transcript_add_line(Transcript *transcript, Span line);
void transcript_add_captured(Transcript *transcript, Span bytes);

/* Appends a line, where the last one has the age 0. Fails beyond the first. */
MUST_CHECK bool transcript_line(const Transcript *transcript, size_t age, Buffer *line);
