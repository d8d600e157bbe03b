/* Private to os/: the step in which a Replacement's files take their places, which each system does
 * in its own way. */
#pragma once

#include "os/replacement.h"

typedef struct NewFile {
    Destination destination;
    const char *folder;
    const char *target;           /* The destination, beyond any link that is followed. */
    const char *staged, *retired; /* Hidden names beside it, for the new file and the old. */

    int descriptor; /* The spool, or the file's own. */
    bool has_own_descriptor;
    int64_t start, end; /* Of its bytes there. */

    bool made_folder, is_staged, is_retired, is_placed;
} NewFile;

typedef struct Commit {
    NewFile *files;
    size_t count;
    const char *lock; /* The path of a lock file. Null for a single file, which needs none. */

    /* After a failure: the file, and which of its attributes could not be kept, if that is why. */
    const NewFile *current;
    const char *refused_attribute;
} Commit;

/* Writes the file's bytes to a descriptor, or fails with errno set. It allocates nothing. */
MUST_CHECK bool new_file_copy_to(const NewFile *file, int descriptor);

/* Opens a file in a folder that is gone once it is closed; or gives -1. */
int system_open_unnamed(const char *folder);

/* Reads as pread does. */
int64_t system_read_at(int descriptor, void *bytes, size_t size, int64_t offset);

/* Gives an errno, or zero. */
int system_commit(Commit *commit);

/* A path in the folder, with a hidden name that no other file has. */
const char *unique_hidden_path(Arena *arena, const char *folder, const char *kind);
