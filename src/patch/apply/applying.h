/* Applying one section of a patch to an outline. */
#pragma once

#include "patch/format/reading.h"

typedef enum PatchOutcome {
    PATCH_APPLIED,
    PATCH_WAS_APPLIED, /* The outline is already as the patch would make it, and is unchanged. */
    PATCH_DOES_NOT_FIT,
} PatchOutcome;

typedef struct Application {
    Outline *outline;
    PatchFile *patch;
    PatchSection *section;
    DiagnosticSink diagnostics; /* Gets an error for each hunk that does not fit, */
    Buffer *excerpts;           /* and this what stands there now. */
} Application;

PatchOutcome section_apply(const Application *application);
