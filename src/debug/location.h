/* What a user types to name code: FILE:LINE, METHOD or METHOD+IL_0004. A file goes by any tail of
 * its path, and a method by any tail of its full name. */
#pragma once

#include "debug/place.h"

typedef enum LocationKind {
    LOCATION_LINE,
    LOCATION_METHOD,
    LOCATION_OFFSET,
} LocationKind;

typedef struct Location {
    LocationKind kind;
    Span name;       /* Of the file or the method. */
    uint32_t number; /* The line or the offset. */
} Location;

/* The location's name goes into `arena`. A bare line number leaves it empty. */
MUST_CHECK bool location_parse(Location *location, Span text, Arena *arena, Error *error);

/* Digits in base 10 or 16, and nothing else. */
MUST_CHECK bool parse_number(Span text, unsigned base, uint32_t *number);

/* Whether a path from a PDB, which may come from Windows, ends in `tail`. */
bool path_has_tail(Span path, Span tail);

/* Appends the places that the location names in a module, which may be none: one in each overload,
 * or in each method that has code on the line. A line without code stands for the next with some.
 * Fails if it names something there in which nothing can stop, or methods of different names. */
MUST_CHECK bool location_resolve(const Location *location, DebugModule *module, Places *places,
                                 Error *error);
