/* Comparing two assemblies, member by member. */
#pragma once

#include "patch/text/outline.h"

typedef struct DiffOptions {
    const char *bundled; /* The assembly to take from each input that is a single-file app. */
    bool is_exact;
    bool only_api;      /* What other assemblies can see, without code. */
    bool lists_members; /* A line for each, in place of its hunks. */
} DiffOptions;

/* Appends what differs: a section of a patch, unless the options ask for less. It appends nothing
 * if nothing does. */
MUST_CHECK bool diff_assemblies(const char *older, const char *newer, const DiffOptions *options,
                                Buffer *text, Error *error);
