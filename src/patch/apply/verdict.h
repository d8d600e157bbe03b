/* Checking a patched assembly. Only what the patch has broken counts against it. */
#pragma once

#include "analysis/references/references.h"
#include "patch/format/reading.h"

typedef struct PatchCheck {
    Outline *outline; /* With the patch applied. */
    const PatchFile *patch;
    const References *references;
    DiagnosticSink diagnostics;
} PatchCheck;

/* Sends an error for each new finding, and fails with ERROR_DIAGNOSED if there is any. */
MUST_CHECK bool patch_check(const PatchCheck *check, Span image, Error *error);
