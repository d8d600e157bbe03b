/* How near two names are, for "did you mean". */
#pragma once

#include "base/span.h"

enum {
    SPELLING_CASE_COST = 1,
    SPELLING_EDIT_COST = 2, /* For a byte that is added, dropped, changed or swapped. */
};

/* Only the first few hundred bytes are compared. */
unsigned spelling_distance(Span a, Span b);

/* What the difference of their sizes alone makes the distance. */
unsigned spelling_least_distance(Span a, Span b);

/* Whether a name at that distance from `written` is likely to be what was meant. */
bool spelling_is_near(Span written, unsigned distance);
