/* The files that one request is about, with their folders held against other runs of ilk. */
#pragma once

#include "ngen/original.h"
#include "os/held_signals.h"
#include "os/replacement.h"
#include "os/workspace.h"

typedef struct Subject {
    const char *path;  /* From the root, without links. */
    const char *given; /* What the user named; null for a dependency. */
    const char *app;   /* Null until it is needed. */
    Workspace *workspace;

    /* From subject_read. */
    MappedFile file;
    Original original;
    bool is_installed; /* The file is `image`, and `original` has what that was made from. */
    KnownImage image;
} Subject;

/* A zeroed one is empty and ready. Once it is held, no subject may be added. */
typedef struct Batch {
    Arena arena;
    VECTOR(Subject) subjects;
    VECTOR(Workspace *) folders;
    Replacement replacement; /* Of all the files that change. */
    HeldSignals signals;
} Batch;

/* Whoever asked the process to end in the meantime is obeyed here, once all is tidy. */
void batch_deinit(Batch *batch);

/* Adds a file as it is, unless it is there already. */
void batch_add_file(Batch *batch, const char *path, const char *given, const char *app);

/* Adds the assembly that a path of the request stands for, and its app's libraries if those are
 * asked for. */
MUST_CHECK bool batch_add(Batch *batch, const NgenRequest *request, const char *given,
                          Error *error);

/* Waits until the subjects' folders are free. */
MUST_CHECK bool batch_hold(Batch *batch, Error *error);

/* Reads the file, and if that is precompiled, the original that may be kept for it. */
MUST_CHECK bool subject_read(Subject *subject, Error *error);

/* Adds a subject's new contents to the batch's replacement. */
void batch_replace(Batch *batch, const Subject *subject, Span bytes);

/* Fails if the file is no longer what was read: a build does not wait for us. */
MUST_CHECK bool subject_check_unchanged(const Subject *subject, Error *error);

void ngen_report_add(NgenReport *report, const Subject *subject, NgenOutcome outcome);
