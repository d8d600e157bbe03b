/* Applying a patch to an assembly, by way of its IL text. */
#pragma once

#include "analysis/references/references.h"
#include "patch/format/reading.h"

typedef struct PatchOptions {
    const char *input;
    const char *bundled; /* In a single-file app. By default, the assembly that the patch names. */
    const char *output;  /* By default the input. */
    const char *key;     /* A .snk file to sign with; or null. */
    bool is_dry_run;
    const References *references;
    const Notices *notices; /* Optional. */
    DiagnosticSink diagnostics;
    Buffer *excerpts; /* Gets what stands where a hunk does not fit. */
} PatchOptions;

/* Nothing is written unless all of the patch fits. If all of it is applied already, that is a
 * success, `was_applied` is set, and an output that is not the input gets a copy of it. */
MUST_CHECK bool patch_assembly(const PatchOptions *options, PatchFile *patch, bool *was_applied,
                               Error *error);
