/* The executables that .NET publishes. An apphost is a native launcher for the assembly beside it.
 * A single-file app, or bundle, is an apphost with the app's files and a manifest appended. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct BundledFile {
    Span name; /* A relative path. */
    Span stored;
    uint64_t size;
    bool is_deflated;
    size_t entry_offset; /* Of its entry in the manifest, from the start of the executable. */
} BundledFile;

typedef VECTOR(BundledFile) BundledFiles;

/* False for an assembly, even if it holds an apphost as data. */
bool is_apphost(Span executable);

/* Appends the files, which borrow from the executable. A plain apphost has none. */
MUST_CHECK bool bundle_read(Span executable, BundledFiles *files, Error *error);

/* Null if there is none of that name. */
const BundledFile *bundle_find(const BundledFiles *files, Span name);

/* The name of the assembly that the app starts with, without ".dll". */
Span bundle_main_stem(const BundledFiles *files);

/* Appends the file's contents. */
MUST_CHECK bool bundled_file_read(const BundledFile *file, Buffer *contents, Error *error);

/* Writes to an empty buffer a copy of the app in which a file has other contents. `file` comes from
 * bundle_read of that app. */
void bundle_replace(Span executable, const BundledFile *file, Span contents, Buffer *result);
