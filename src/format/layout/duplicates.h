/* Some writers give one reference or one string several tokens. The text cannot tell these apart,
 * so the assembler takes the first, the *original*. The layout then lists a choice for each use of
 * such a token. Since all are equal, a wrong choice does no harm. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"
#include "base/vector.h"
#include "format/metadata/schema.h"

/* A zeroed Duplicates is empty and ready. */
typedef struct Duplicates {
    VECTOR(struct EqualTokens) groups;
    Map places; /* From a token to its group's number, from 1, << 32 | its index in the group. */
} Duplicates;

void duplicates_deinit(Duplicates *duplicates);

/* The copies of one original must be added in rising order. */
void duplicates_add(Duplicates *duplicates, Token original, Token copy);

/* The token itself, unless it is a copy. */
Token duplicates_original(const Duplicates *duplicates, Token token);

/* Both sides must go through the uses in the same order. */
void duplicates_record_use(Duplicates *duplicates, Buffer *choices, Token used);
Token duplicates_choose(Duplicates *duplicates, Cursor *choices, Token token);
