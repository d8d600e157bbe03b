/* The commands that the user has typed, in this run of ilk and, on Linux, in earlier ones. */
#pragma once

#include "base/buffer.h"

/* The command history. Can be released when zeroed. */
typedef struct PastLines {
    void *history; /* In each system's own form. */
    Buffer file;   /* Empty if the lines are not saved. */
} PastLines;

void past_lines_init(PastLines *past);
void past_lines_deinit(PastLines *past);

/* Adds the line and saves it to the file, unless it is empty or repeats the last line. */
void past_lines_add(PastLines *past, const char *line);

/* The last line has the age 1. Gives null beyond the first. */
const char *past_lines_at(const PastLines *past, size_t age);
