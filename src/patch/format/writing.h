/* Writing a patch file. */
#pragma once

#include "patch/hunks/comparison.h"

void patch_write_signature(Buffer *patch, bool is_exact);
void patch_write_files(Buffer *patch, const char *older, const char *newer);

/* A comment, for an assembly that only one of two folders has. */
void patch_write_lone_file(Buffer *patch, const char *path);

/* What a patch says of a node besides its statements. Each array has an item for each side. */
typedef struct NodeHeading {
    const char *key;
    /* The key of the member that it follows; empty if it is the first; or null if that need not be
     * said. */
    const char *positions[SIDE_COUNT];
    size_t lambda_counts[SIDE_COUNT]; /* See PATCH_LAMBDAS. Zero if that need not be said. */
} NodeHeading;

/* Appends a node's hunks. */
void patch_write_node(Buffer *patch, const NodeHeading *heading, Comparison *comparison);

/* Appends the statement on one line, indented for so many open braces. */
void patch_write_statement(Buffer *patch, const IlStatement *statement, unsigned depth);
