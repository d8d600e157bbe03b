/* Two listings merged into one, as in a unified diff. Both sides get the same names for the labels
 * and the locals that correspond, so that renumbering those changes no line. */
#pragma once

#include "patch/hunks/hunk.h"

/* The signs in a patch. */
typedef enum LineSign {
    SIGN_KEPT = ' ',
    SIGN_REMOVED = '-',
    SIGN_ADDED = '+',
} LineSign;

typedef struct ComparedLine {
    LineSign sign;
    IlStatement statement; /* It has a label only if something refers to that. */
    bool declares_local;   /* One that only its side has. No listing has such a line. */
} ComparedLine;

static inline bool line_is_on_side(const ComparedLine *line, PatchSide side)
{
    return line->sign != (side == SIDE_OLD ? SIGN_ADDED : SIGN_REMOVED);
}

/* Can be released when zeroed. It borrows from the listings. */
typedef struct Comparison {
    const NodeListing *listings[SIDE_COUNT];
    VECTOR(ComparedLine) lines;
    size_t removed, added;
    Arena arena;
} Comparison;

void comparison_init(Comparison *comparison, const NodeListing *older, const NodeListing *newer);
void comparison_deinit(Comparison *comparison);
