/* The names that the source has at a place, and the IL that reaches what each stands for. */
#pragma once

#include "inline/anchor.h"
#include "text/asm/weave/weave.h"

/* Their text is in the arena. */
void bindings_find(Bindings *bindings, HostMethod *method, const Anchor *anchor, Speller *speller,
                   Arena *arena);
