/* The file that the user named: an assembly, a single-file app, or one of the files in such an app.
 */
#pragma once

#include "format/pe/bundle.h"
#include "os/memory_files.h"

/* A zeroed one can be released, and so can one whose opening failed. */
typedef struct InputFile {
    /* A bundled file has the path that it would have beside the app, which is where its PDB is. */
    const char *path;
    Span bytes;
    BundledFiles bundled; /* Empty unless the file is a single-file app. */
    bool is_whole_app;    /* It is one, and none of its files was named. */

    MappedFile file;
    VECTOR(MappedFile) others;
    Arena arena;
} InputFile;

/* `bundled` is null, or a file in the app at `path`, with or without its ".dll". `memory` may be
 * null. Errors name the path. */
MUST_CHECK bool input_file_init(InputFile *input, const MemoryFiles *memory, const char *path,
                                const char *bundled, Error *error);
void input_file_deinit(InputFile *input);

/* Reads a file that lies with the input, in its app or else in its folder. The input keeps it. */
MUST_CHECK bool input_file_read_neighbour(InputFile *input, Span name, Span *bytes);

/* Whether it is known to hold no IL: it is no image, or a native or a composite one. A file that is
 * damaged or cannot be read is not known to. */
bool file_holds_no_il(const char *path);

/* What a bundled file is: "IL", "precompiled", "composite", "component", "damaged" or "other". */
const char *bundled_file_kind(const BundledFile *file);

/* Appends a table of the app's files. */
void input_file_list_bundled(const InputFile *input, Buffer *text);
