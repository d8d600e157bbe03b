/* A "gap" is the place between two source statements where a block stands; it is identified by the
 * index of the word after it. An Anchor is the matching place in the method's IL.
 *
 * An offset is not enough. Branch targets, try blocks and scopes start there too, and each belongs
 * either to the code before the gap or to the code after it. */
#pragma once

#include "inline/method.h"

typedef struct Anchor {
    uint32_t offset;
    Branches entering;            /* The branches to `offset` that pass through the gap. */
    uint32_t first_clause_around; /* Earlier clauses that start at `offset` lie after the gap. */
    bool ends_scopes;             /* Scopes that end at `offset` include the gap. */
} Anchor;

void anchor_deinit(Anchor *anchor);

/* Anchors at an instruction that ends the construct around the gap. */
void anchor_at(Anchor *anchor, const HostMethod *method, uint32_t offset);

/* Anchors before the statement whose sequence point is at `offset`, and before its hidden
 * lead-in. */
void anchor_before(Anchor *anchor, const HostMethod *method, uint32_t offset);

/* Anchors at the entry of the loop with this condition. Returns false if none is found. */
bool anchor_before_loop(Anchor *anchor, const HostMethod *method, const Point *condition);

/* Anchors at the jump or return that ends at `end`, unless it comes from an explicit statement. */
MUST_CHECK bool anchor_at_exit(Anchor *anchor, const HostMethod *method, uint32_t end,
                               Error *error);

/* Fails if code at the anchor could never run. */
MUST_CHECK bool anchor_check(const Anchor *anchor, const HostMethod *method, Error *error);

/* Whether a sequence point is a `using` declaration. */
bool point_declares_resource(const HostMethod *method, const Point *point);

/* The language-specific part of placing a block. `find_point` gives a sequence point that each
 * method containing the gap has. `place` finds the gap's anchor in such a method. */
typedef struct Placer {
    const Point *(*find_point)(const Host *host, const Block *block, Error *error);
    bool (*place)(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                  Error *error);
} Placer;

extern const Placer csharp_placer, basic_placer, fsharp_placer;

/* For a placed block in F#, the column at which a statement could stand in its place. */
uint32_t fsharp_statement_column(const Host *host, const Block *block);

#define NEVER_REACHED "the block would never run, since the code before it does not go on to it"
#define OUTSIDE_METHODS \
    "a block must be among the statements of a method, in code that can be reached"
#define WITHIN_STATEMENT "a block must be between statements, and this is within one"
