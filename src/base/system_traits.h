/* The conventions of the operating system that ilk was built for. */
#pragma once

#include <stdbool.h>

typedef struct SystemTraits {
    char separator;      /* Between the names in a path. A slash serves on every system. */
    char list_separator; /* Between the folders in PATH. */
    bool has_drives;     /* A path may start with a drive's letter and a colon. */
    bool ignores_case;   /* In paths, and in the names of environment variables. */
    bool ends_lines_with_return;
    const char *program_suffix;
} SystemTraits;

extern const SystemTraits this_system;
