/* Replacing files in a folder so that a process which dies at any point does no harm.
 *
 * One Staging at a time holds a folder, whichever process it is in. New files are made in a hidden
 * folder within it and then renamed into place, so whoever has the old file open keeps it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A zeroed one can be released. */
typedef struct Staging {
    Arena arena;
    const char *folder;
    const char *scratch; /* Null until it is needed. */
    int lock;
} Staging;

/* Waits until the folder is free, and removes what a holder that died has left in it. Whoever holds
 * several takes them in the order of their paths. */
MUST_CHECK bool staging_init(Staging *staging, const char *folder, Error *error);
void staging_deinit(Staging *staging);

/* A path in the hidden folder, where files go away with the Staging. Null on a failure. */
const char *staging_path(Staging *staging, const char *name, Error *error);

/* Writes a file there, and gives its path; or null. */
const char *staging_write(Staging *staging, const char *name, Span bytes, Error *error);

/* Renames such a file to `target`, with the mode and the owner of the file `model`. It is on the
 * disk when this returns, so the order of replacements outlasts a loss of power. */
MUST_CHECK bool staging_place(const Staging *staging, const char *staged, const char *target,
                              const char *model, Error *error);
