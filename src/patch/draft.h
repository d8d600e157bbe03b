/* Some methods of an assembly as a text for the user to edit, and the patch that the edit makes. */
#pragma once

#include "analysis/search/pattern.h"
#include "patch/text/outline.h"

/* Can be released when zeroed. It must not move. */
typedef struct Draft {
    Outline outline;
    OutlineNodes methods;
    Buffer text;
} Draft;

/* Takes the methods that the pattern names, with their lambdas and state machines. */
MUST_CHECK bool draft_init(Draft *draft, DisassembleOptions reading, const NamePattern *pattern,
                           Error *error);
void draft_deinit(Draft *draft);

/* Appends the hunks that turn the draft's text into `edited`, which is a file's bytes. */
MUST_CHECK bool draft_compare(Draft *draft, Span edited, Buffer *hunks, Error *error);
