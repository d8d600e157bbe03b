/* A bar on the last line of standard error, if that is a terminal. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ProgressBar {
    size_t files, bytes;
    size_t files_done, bytes_done;
    bool is_wanted, is_drawn;
} ProgressBar;

/* These two draw the bar. */
void progress_init(ProgressBar *progress, size_t files, size_t bytes);
void progress_advance(ProgressBar *progress, size_t bytes_of_file);

/* Call this before anything else is written to standard error, and at the end. */
void progress_erase(ProgressBar *progress);
