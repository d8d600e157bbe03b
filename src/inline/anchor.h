/* The place in a method's code that answers to a gap between two statements.
 *
 * An offset is not enough. Branches, try blocks and scopes start there too, and each belongs either
 * to what comes before the gap or to what comes after. A gap is known by the word that follows. */
#pragma once

#include "inline/method.h"

typedef struct Anchor {
    uint32_t offset;
    Branches entering;            /* The branches to it that come through the gap. */
    uint32_t first_clause_around; /* Earlier clauses that start here are after the gap. */
    bool ends_scopes;             /* Scopes that end here take in the gap. */
} Anchor;

void anchor_deinit(Anchor *anchor);

/* At an instruction that ends what is around the gap. */
void anchor_at(Anchor *anchor, const HostMethod *method, uint32_t offset);

/* Before the statement whose code is first shown at `offset`, and the hidden code that leads to it.
 */
void anchor_before(Anchor *anchor, const HostMethod *method, uint32_t offset);

/* At the test that starts a loop whose condition is a point. False if it has none. */
bool anchor_before_loop(Anchor *anchor, const HostMethod *method, const Point *condition);

/* At the jump or the return that ends at `end`, unless a statement asked for it. */
MUST_CHECK bool anchor_at_exit(Anchor *anchor, const HostMethod *method, uint32_t end,
                               Error *error);

/* Fails if no code could run there. */
MUST_CHECK bool anchor_check(const Anchor *anchor, const HostMethod *method, Error *error);

/* Whether a point declares a variable that is disposed of. */
bool point_declares_resource(const HostMethod *method, const Point *point);

/* The two things that a language has to say. The first gives a point of each method that has the
 * gap, and the second finds the gap in such a method. */
typedef struct Placer {
    const Point *(*find_point)(const Host *host, const Block *block, Error *error);
    bool (*place)(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                  Error *error);
} Placer;

extern const Placer csharp_placer, basic_placer, fsharp_placer;

/* The column at which a statement of F# can stand in the place of a block that has been placed. */
uint32_t fsharp_statement_column(const Host *host, const Block *block);

#define NEVER_REACHED "the block would never run, since the code before it does not go on to it"
#define OUTSIDE_METHODS \
    "a block must be among the statements of a method, in code that can be reached"
#define WITHIN_STATEMENT "a block must be between statements, and this is within one"
