/* The *patch* has whatever the other parts of the layout cannot say, such as pointer tables, junk,
 * and numbers in needlessly long forms. It is the difference between what unedited text gives
 * without it and the original. So it applies to those very bytes, and to no others. */
#pragma once

#include "format/layout/layout.h"

/* An image, and the PDB beside it, which may be empty. */
typedef struct FilePair {
    Span image, pdb;
} FilePair;

/* Records nothing if the two are the same. */
void patch_record(Layout *layout, FilePair assembled, FilePair original);

/* Returns whether the patch was for these files, and has changed them into the original ones. */
bool patch_apply(const Layout *layout, Buffer *image, Buffer *pdb);
