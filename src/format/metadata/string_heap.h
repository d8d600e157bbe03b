/* The order that Roslyn gives the #Strings heap. Names are sorted by their UTF-16 units from the
 * last backwards, with a longer name before its own suffixes. A name that is a suffix of the one
 * before it shares that name's bytes. */
#pragma once

#include "format/metadata/builder.h"

/* As strcmp, in that order. */
int compare_from_end(Span a, Span b);

/* Rebuilds the heap in that order, from the names that cells use and from `unused`, which holds
 * zero-terminated names. Nothing may be added to the heap afterwards. */
void builder_share_suffixes(Builder *builder, Span unused);
