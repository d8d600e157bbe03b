/* An assembly that ilk writes for an expression, and loads into the program.
 *
 * It may use any private member of the assemblies that it names. The runtime cannot unload it, so
 * one with the same text is loaded only once. */
#pragma once

#include "debug/expressions/compile/il_names.h"
#include "debug/values/context.h"
#include "debug/values/value.h"

/* Fill in `names.session`, and zero the rest. */
typedef struct Unit {
    IlNames names;
    Buffer classes; /* As IL text. */
    unsigned class_count;
} Unit;

void unit_deinit(Unit *unit);

/* Loads the unit, and gives its top-level class of this name; or null on a failure. */
const Type *unit_load(const Context *context, Unit *unit, const char *class_name, Error *error);

/* The class of `new { … }` with these members. Null on a failure. */
const Type *anonymous_type(const Context *context, const Span *names, TypeList types, Error *error);
