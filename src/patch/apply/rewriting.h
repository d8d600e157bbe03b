/* Writing the text of a node as a patch has changed it, and that of a whole outline. */
#pragma once

#include "patch/format/reading.h"

/* A node's new text. Its children go between the two parts. */
typedef struct NodeChange {
    Span head, tail;
    uint32_t line;          /* Of the patch. */
    bool changes_only_code; /* The node is a method, whose declaration is as it was. */
} NodeChange;

typedef struct NodeRewrite {
    Outline *outline;
    OutlineNode *node;
    const NodeListing *listing;
    const NodePatch *patch;
    const Fitting *fitting; /* Of the old sides, which must all fit. */
} NodeRewrite;

/* Sets the node's `change`. On a failure, `line` is the line of the patch that is at fault. */
MUST_CHECK bool node_rewrite(const NodeRewrite *rewrite, uint32_t *line, Error *error);

/* Makes all changes in the outline's own text. The nodes' views of it are void afterwards. */
void outline_update_text(Outline *outline);

/* The line of the patch that a line of that text comes from; or zero. */
uint32_t origin_of_line(Span line);
