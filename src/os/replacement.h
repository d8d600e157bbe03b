/* Putting new files in the places of old ones: all of them, or none. Every file that ilk replaces
 * goes through here, under these rules.
 *
 * - The new bytes wait in files that have no name, so nothing is left of them however we end.
 * - They get their names in one step, which a failure undoes. Ctrl-C cannot interrupt that step,
 *   and on Linux no kill can.
 * - Processes that replace the same files take turns at that step.
 * - A new file takes the mode, the owner and the extended attributes of the old one.
 * - A file that this process has read (os/inputs.h) is not replaced. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct Destination {
    const char *path;
    const char *model;  /* The file whose attributes it takes, if not the one that it replaces. */
    bool replaces_link; /* A link at `path` is not followed, and one for its folder is refused. */
    bool may_be_input;  /* The new file is a later version of what was read there. */
    /* The same command makes it again at any time, so it is left to reach the disk when the system
     * sees fit, as a file with a new name is. */
    bool is_derived;
} Destination;

/* Empty and ready for use when zeroed. */
typedef struct Replacement {
    VECTOR(struct NewFile) files;
    int spool; /* Holds the bytes of all that replacement_add was given. */
    int64_t spool_size;
    bool has_failed;
    Error failure;
    Arena arena;
} Replacement;

/* Drops whatever was not committed. */
void replacement_deinit(Replacement *replacement);

/* The bytes are not needed afterwards, and a failure is told by replacement_commit. The first
 * file's folder must exist. That of any other is created if need be. */
void replacement_add(Replacement *replacement, Destination destination, Span bytes);

/* Adds the first file, and lends a descriptor for writing its bytes; or gives -1. */
int replacement_add_stream(Replacement *replacement, Destination destination, Error *error);

/* The files take their places in the reverse of the order in which they were added. So a build
 * that sees one as new also has those that were added after it. */
MUST_CHECK bool replacement_commit(Replacement *replacement, Error *error);
