/* What `ilk patch` shares with `ilk edit` and with builds. */
#pragma once

#include "patch/patch.h"

typedef struct PatchText {
    const char *path;
    Span bytes;
    bool reverses;
} PatchText;

/* Reads and applies the patch, and prints its diagnostics. It fills in the options' `diagnostics`
 * and `excerpts` itself. */
MUST_CHECK bool patch_with_messages(PatchOptions options, PatchText text,
                                    DiagnosticSink (*wording)(Buffer *), bool *was_applied,
                                    Error *error);
