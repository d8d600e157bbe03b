/* The file that the user named: an assembly, a single-file app, or one of the files in such an app.
 */
#pragma once

#include "format/pe/bundle.h"
#include "os/memory_files.h"

/* A zeroed InputFile can be released, and so can one that failed to open. */
typedef struct InputFile {
    /* A bundled file has the path that it would have beside the app, which is where its PDB is. */
    const char *path;
    Span bytes;
    BundledFiles bundled;      /* Empty unless the file is a single-file app. */
    const BundledFile *chosen; /* The one of those that was read; or null. */
    bool is_whole_app;         /* The file is a single-file app, and no bundled file was named. */

    MappedFile file;
    VECTOR(MappedFile) others;
    Arena arena;
} InputFile;

/* `bundled` is null, or a file in the app at `path`, with or without its ".dll". `memory` may be
 * null. Errors name the path. */
MUST_CHECK bool input_file_init(InputFile *input, const MemoryFiles *memory, const char *path,
                                const char *bundled, Error *error);
void input_file_deinit(InputFile *input);

/* Reads a file from the input's single-file app, or else from its folder. The input owns the
 * bytes. */
MUST_CHECK bool input_file_read_neighbour(InputFile *input, Span name, Span *bytes);

/* Whether the file is known to hold no IL: it is not a PE image, or is native or composite. False
 * for a damaged or unreadable file. */
bool file_holds_no_il(const char *path);

bool file_is_single_file_app(const char *path);

/* Appends the names of the assemblies in a single-file app, which go into `arena`. */
void list_bundled_assemblies(const char *path, Arena *arena, Paths *names);

/* What a bundled file is: "IL", "precompiled", "composite", "component", "damaged" or "other". */
const char *bundled_file_kind(const BundledFile *file);

/* Appends a table of the app's files. */
void input_file_list_bundled(const InputFile *input, Buffer *text);
