/* A bar on the last line of standard error, if that is a terminal. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    size_t files, bytes;
    size_t files_done, bytes_done;
    bool is_wanted, is_drawn;
} Progress;

/* These two draw it. */
void progress_init(Progress *progress, size_t files, size_t bytes);
void progress_advance(Progress *progress, size_t bytes_of_file);

/* Call it before anything else is written there, and at the end. */
void progress_erase(Progress *progress);
