/* Choosing the lines of a comparison that a patch shows. */
#pragma once

#include "patch/hunks/comparison.h"

/* Gives a flag for each line, in the comparison's arena. Each run of flagged lines is a hunk. There
 * is enough context for each hunk to fit exactly once, in either direction, and for a patch that
 * has been applied to be known as that. */
const bool *comparison_choose_lines(Comparison *comparison);
