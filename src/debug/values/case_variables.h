/* The scope of a captured variable that a `case` or an arm of a C# `switch` declares. The compiler
 * puts those of all sections into one closure, as `<v>5__2`, `<v>5__3` and so on, and the PDB does
 * not say which section each belongs to. So that is worked out from the method's control flow. */
#pragma once

#include "debug/modules/place.h"

typedef enum CaseScope {
    CASE_OUT_OF_SCOPE,
    CASE_IN_SCOPE,
    CASE_AMBIGUOUS, /* This variable or another of the same name is in scope. */
} CaseScope;

/* `closure` is the TypeDef row that has the field. `holds_switch` says whether the place's method
 * is the one with the switch, and not a lambda or a local function within a section. */
CaseScope case_variable_scope(Place place, uint32_t closure, Span field, bool holds_switch);
