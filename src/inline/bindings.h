/* Finds the source names in scope at an anchor, and the IL that accesses each. */
#pragma once

#include "inline/anchor.h"
#include "text/asm/weave/weave.h"

/* The bindings' text is allocated in `arena`. */
void bindings_find(Bindings *bindings, HostMethod *method, const Anchor *anchor, Speller *speller,
                   Arena *arena);
