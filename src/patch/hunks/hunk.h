/* A hunk, and finding the one place in a listing at which it fits.
 *
 * A hunk's labels and locals are variables: they fit whatever the listing calls its own, as long as
 * each stands for the same one in all the hunks of a node. Only a local's number is literal. */
#pragma once

#include "patch/text/listing.h"

typedef enum PatchSide {
    SIDE_OLD,
    SIDE_NEW,
    SIDE_COUNT,
} PatchSide;

static inline PatchSide side_opposite(PatchSide side)
{
    return side == SIDE_OLD ? SIDE_NEW : SIDE_OLD;
}

/* Context is on both sides. */
typedef struct Hunk {
    IlStatements sides[SIDE_COUNT];
    uint32_t line;
} Hunk;

typedef VECTOR(Hunk) Hunks;

void hunks_deinit(Hunks *hunks);

typedef enum HunkFit {
    FITS_ONCE,
    FITS_NOWHERE,
    FITS_OFTEN,
    FITS_WITH_OTHER_NAMES, /* Its labels or locals are not those that an earlier hunk found. */
} HunkFit;

typedef struct HunkPlace {
    HunkFit fit;
    size_t start; /* The index of its first statement. */
} HunkPlace;

/* What the variables stand for. */
typedef struct NameBindings {
    Map places[NAME_KIND_COUNT]; /* As those of a listing. */
    Map taken[NAME_KIND_COUNT];  /* The places that have a name. */
} NameBindings;

/* Can be released when zeroed. */
typedef struct Fitting {
    VECTOR(HunkPlace) places; /* By hunk. */
    NameBindings bindings;
    bool all_fit;
} Fitting;

void fitting_init(Fitting *fitting, const Hunks *hunks, PatchSide side, const NodeListing *listing);
void fitting_deinit(Fitting *fitting);

/* The index or the slot that a hunk's name was found to stand for; or NO_PARTNER. */
uint32_t fitting_place_of(const Fitting *fitting, NameKind kind, Span name);

/* Where the most of the statements are as the listing has them. */
size_t statements_nearest_place(const IlStatements *statements, const NodeListing *listing);
