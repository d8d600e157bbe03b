/* The files that one request is about, with their folders locked against other runs of ilk. */
#pragma once

#include "host/platform.h"
#include "ngen/original.h"
#include "os/held_signals.h"
#include "os/replacement.h"
#include "os/workspace.h"

typedef struct NgenFile {
    const char *path;  /* Absolute, with links resolved. */
    const char *given; /* What the user named; null for a dependency. */
    const char *app;   /* Null until it is needed. */
    Workspace *workspace;
    Platform platform; /* To precompile for, once that is known. */

    /* From ngen_file_read. */
    MappedFile mapped;
    Original original;
    bool is_installed; /* The file is the precompiled `image`, and `original` holds its IL. */
    KnownImage image;
} NgenFile;

/* A zeroed batch is empty and ready. Once its folders are locked, no file may be added. */
typedef struct NgenBatch {
    Arena arena;
    VECTOR(NgenFile) files;
    VECTOR(Workspace *) folders;
    Replacement replacement; /* Of all the files that change. */
    HeldSignals signals;
} NgenBatch;

/* A signal that has arrived since the folders were locked takes effect here, after cleaning up. */
void batch_deinit(NgenBatch *batch);

/* Adds a file as it is, unless it is there already. */
void batch_add_file(NgenBatch *batch, const char *path, const char *given, const char *app);

/* Adds the assembly that a path of the request stands for, and its app's libraries if those are
 * asked for. */
MUST_CHECK bool batch_add(NgenBatch *batch, const NgenRequest *request, const char *given,
                          Error *error);

/* Waits until no other run of ilk has the files' folders, locks them, and holds back signals. */
MUST_CHECK bool batch_lock_folders(NgenBatch *batch, Error *error);

/* Reads the file, and if that is precompiled, the original that may be kept for it. */
MUST_CHECK bool ngen_file_read(NgenFile *file, Error *error);

/* Adds a file's new contents to the batch's replacement. */
void batch_replace(NgenBatch *batch, const NgenFile *file, Span bytes);

/* Fails if the file has changed since it was read, since a build does not respect ilk's lock. */
MUST_CHECK bool ngen_file_check_unchanged(const NgenFile *file, Error *error);

void ngen_report_add(NgenReport *report, const NgenFile *file, NgenOutcome outcome);
