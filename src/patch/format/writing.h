/* Writing a patch file. */
#pragma once

#include "patch/hunks/comparison.h"

void patch_write_signature(Buffer *patch, bool is_exact);
void patch_write_files(Buffer *patch, const char *older, const char *newer);

/* A comment, for an assembly that only one of two folders has. */
void patch_write_lone_file(Buffer *patch, const char *path);

/* Appends a node's hunks. A position is the key of the member that the node follows on that side;
 * empty if it is the first; or null if that need not be said. */
void patch_write_node(Buffer *patch, const char *key, Comparison *comparison,
                      const char *const positions[SIDE_COUNT]);

/* Appends the statement on one line, indented for so many open braces. */
void patch_write_statement(Buffer *patch, const IlStatement *statement, unsigned depth);
