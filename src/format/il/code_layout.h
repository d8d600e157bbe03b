/* A fingerprint of the positions of a module's methods and instructions, on which a PDB
 * depends. A PDB still fits after a constant or one name changes, but not after a method or an
 * instruction moves.
 *
 * IL text stores these numbers, so the way in which they are computed must not change. */
#pragma once

#include "format/il/body.h"

/* Each field is a sum of hashes, so methods can be added in any order and on several threads. */
typedef struct CodeLayout {
    uint64_t places;       /* Each method's row and the offsets of its instructions. */
    uint32_t names;        /* Each method's name. */
    uint32_t names_by_row; /* Each method's name times its row, which shows that one has moved. */
    uint32_t placed_names; /* What text of format 1 has in place of that. */
    uint32_t methods;
    uint64_t locals; /* The token of each method's locals. See format/pdb/bindings.h. */
} CodeLayout;

/* `body` is null for a method that has none. */
void code_layout_add(CodeLayout *layout, uint32_t row, Span name, const MethodBody *body);
void code_layout_merge(CodeLayout *layout, const CodeLayout *part);
bool code_layout_fits(const CodeLayout *before, const CodeLayout *after);
bool code_layout_fits_format_1(const CodeLayout *before, const CodeLayout *after);
