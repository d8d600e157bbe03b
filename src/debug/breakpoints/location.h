/* What a user types to name code: FILE:LINE, METHOD, METHOD(int, string) or METHOD+IL_0004. A file
 * goes by any tail of its path, and a method by any tail of its full name. */
#pragma once

#include "analysis/search/pattern.h"
#include "debug/modules/place.h"

typedef VECTOR(Span) Words;

typedef enum LocationKind {
    LOCATION_LINE,
    LOCATION_METHOD,
    LOCATION_OFFSET,
    LOCATION_PLACE, /* One instruction in one build of a module. */
    LOCATION_ENTRY, /* Where the program begins. */
} LocationKind;

typedef struct Location {
    LocationKind kind;
    Span name;           /* Of the file or the method. */
    uint32_t number;     /* The line or the offset. */
    uint32_t column;     /* Picks one of a line's statements; or zero. */
    NamePattern pattern; /* Of the method. */
    bool is_everywhere;  /* At every instruction of the methods. */
    Guid build;          /* For LOCATION_PLACE: the module's MVID. */
    uint32_t method;     /* For LOCATION_PLACE: the method's row. */
    uint64_t address;    /* For LOCATION_PLACE: a machine instruction's address; or zero. */
} Location;

static inline bool location_names_method(const Location *location)
{
    return location->kind == LOCATION_METHOD || location->kind == LOCATION_OFFSET;
}

Location location_of_place(Place place);
Location location_copy(const Location *location, Arena *arena);

/* The location's name goes into `arena`. A bare line number leaves it empty. */
MUST_CHECK bool location_parse(Location *location, Span text, Arena *arena, Error *error);

/* Whether to search the module for the location. In the precompiled framework a method's name must
 * include its type, since nearly any bare name would match something there. A name that starts with
 * a wildcard is sought only in the user's code, and a token only in the program's own assembly. */
bool location_is_sought_in(const Location *location, const DebugModule *module);

/* Appends the places that the location names in a module, which may be none: one in each overload,
 * or in each method that has code on the line. A line without code stands for the next with some.
 * Fails if it names something there in which nothing can stop, or methods of different names. */
MUST_CHECK bool location_resolve(const Location *location, DebugModule *module, Places *places,
                                 Error *error);

/* Appends the names of the user's files and methods that begin with `start`. The names may be
 * allocated in `arena`. */
void location_completions(const DebugModules *modules, Span start, Arena *arena, Words *words);
