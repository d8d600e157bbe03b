/* The edit distance between names, for "did you mean" suggestions. */
#pragma once

#include "base/span.h"

enum {
    SPELLING_CASE_COST = 1,
    SPELLING_EDIT_COST = 2, /* For a byte that is added, dropped, changed or swapped. */
};

/* Only the first few hundred bytes are compared. */
unsigned spelling_distance(Span a, Span b);

/* A cheap lower bound on the distance, from the difference in length. */
unsigned spelling_least_distance(Span a, Span b);

/* Whether a name at that distance from `written` is likely to be what was meant. */
bool spelling_is_near(Span written, unsigned distance);
