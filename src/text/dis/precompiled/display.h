/* What a ReadyToRun image holds, as the JSON that docs/images.md describes, and as text made from
 * that. The names of methods and assemblies in it are safe to print. */
#pragma once

#include "analysis/references/references.h"
#include "base/json.h"
#include "text/dis/input_file.h"

typedef struct DisplayOptions {
    const char *method;     /* Null, or the name of the methods whose machine code is wanted. */
    References *references; /* The places to search first. The input's own are added. */
} DisplayOptions;

/* Fills in an empty JSON object. After a failure it is still empty, or holds only the header.
 * Errors do not name the input. */
MUST_CHECK bool display_describe(json_t *report, InputFile *input, const DisplayOptions *options,
                                 Error *error);

void display_as_text(Buffer *text, const json_t *report, const DisplayOptions *options);
