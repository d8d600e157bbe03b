/* A fingerprint of where a module's methods and instructions lie, which is all that a PDB depends
 * on. Changing a constant or a name leaves it fitting. Moving a method or an instruction does not.
 *
 * IL text stores these numbers, so the way in which they are computed must not change. */
#pragma once

#include "base/span.h"

/* Sums over the methods, so they can be added in any order and on several threads. */
typedef struct CodeLayout {
    uint64_t places; /* Each method's row and the offsets of its instructions. */
    uint32_t names;  /* Each method's name… */
    uint32_t
        placed_names; /* …and the same with its row. Only this changes when two methods swap. */
} CodeLayout;

void code_layout_add(CodeLayout *layout, uint32_t row, Span name, Span code);
void code_layout_merge(CodeLayout *layout, const CodeLayout *part);
bool code_layout_fits(const CodeLayout *before, const CodeLayout *after);
