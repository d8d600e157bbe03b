/* Putting a new file in the place of an old one, together with the files that go with it.
 *
 * The new bytes wait in files that have no name, where the file system has such, so that nothing is
 * left of them however the process ends. They get their names, and are renamed into place, in one
 * sheltered step, which is undone if a part of it fails. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/vector.h"

typedef struct Replacement {
    const char *path;               /* For messages. */
    const char *target, *temporary; /* Both are in `folder`. */
    const char *folder;
    mode_t mode;
    off_t start, end; /* Of a companion's bytes, in the spool. */
    enum {
        REPLACEMENT_WAITS,
        REPLACEMENT_IS_STAGED,    /* `temporary` is the new file. */
        REPLACEMENT_IS_EXCHANGED, /* `temporary` is the old file. */
        REPLACEMENT_IS_ADDED,     /* There was no old file. */
        REPLACEMENT_IS_FINAL,
    } state;
    bool made_folder;
} Replacement;

typedef struct Replacements {
    Replacement main;
    char unnamed[32]; /* The path in /proc of the main file, unless that is staged already. */
    VECTOR(Replacement) companions;
    int spool;
    const char *failed_path; /* With `failure`, an errno, the first thing that went wrong. */
    int failure;
} Replacements;

/* The main file goes last, so that a build which sees it as new has the others too. */
void replacements_commit(Replacements *all);
