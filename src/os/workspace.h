/* A folder that is held for a long task, with a hidden folder in it for other programs to work in.
 * One Workspace at a time holds a folder, whichever process it is in. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Can be released when zeroed. */
typedef struct Workspace {
    Arena arena;
    const char *folder;
    const char *scratch; /* Null until it is needed. */
    int lock;
} Workspace;

/* Waits until the folder is free, and removes what a holder that died has left in it. Whoever holds
 * several takes them in the order of their paths. */
MUST_CHECK bool workspace_init(Workspace *workspace, const char *folder, Error *error);
void workspace_deinit(Workspace *workspace);

/* Writes a file in the hidden folder, which goes away with the Workspace. Gives its path, or null.
 */
const char *workspace_write(Workspace *workspace, const char *name, Span bytes, Error *error);
