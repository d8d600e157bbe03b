/* A fingerprint of the positions of a module's methods and instructions, on which a PDB
 * depends. A PDB still fits after a constant or a name changes, but not after a method or an
 * instruction moves.
 *
 * IL text stores these numbers, so the way in which they are computed must not change. */
#pragma once

#include "format/il/body.h"

/* Each field is a sum of hashes, so methods can be added in any order and on several threads. */
typedef struct CodeLayout {
    uint64_t places;       /* Each method's row and the offsets of its instructions. */
    uint32_t names;        /* Each method's name. */
    uint32_t placed_names; /* Each method's name with its row, which detects swapped methods. */
    uint64_t locals;       /* The token of each method's locals. See format/pdb/bindings.h. */
} CodeLayout;

/* `body` is null for a method that has none. */
void code_layout_add(CodeLayout *layout, uint32_t row, Span name, const MethodBody *body);
void code_layout_merge(CodeLayout *layout, const CodeLayout *part);
bool code_layout_fits(const CodeLayout *before, const CodeLayout *after);
