/* The seam for another disassembler's dialect: each way in which its text may differ from that of
 * `ilk dis`. The disassembler asks these, and never whose they are. */
#pragma once

#include "base/buffer.h"

/* Whatever they append reads back bit for bit. Floats fail if they have no such decimal. */
typedef struct LiteralStyle {
    void (*string)(Buffer *text, Span utf16);
    bool (*float_operand)(Buffer *text, uint64_t bits, unsigned size);
    bool (*float_constant)(Buffer *text, uint64_t bits, unsigned size);
    bool trims_64_bit_integers; /* Such a constant has no leading zeros. */
} LiteralStyle;

typedef struct TextConventions {
    LiteralStyle literals;

    /* The generic parameters in a reference's signature take names from the code around it. */
    bool names_generics_in_references;
    bool names_unnamed_parameters;
    bool spells_property_convention; /* As `callconv(8)`. */
    bool spells_types_in_attributes; /* As references to types, and not as quoted names. */

    /* The PDB is not read for the names of locals, unless the text has its lines too. */
    bool names_locals_only_with_lines;

    /* `.data` keeps the image's order, gaps and zeros, instead of being laid out anew. */
    bool copies_data_layout;

    bool lists_bundles;          /* A single-file app gives a list of its files, not an error. */
    const char *how_to_skip_pdb; /* Advice for the user, such as "use --no-lines". */
} TextConventions;

extern const TextConventions ilk_conventions;

/* They give the text of Microsoft's disassembler, token for token. */
extern const TextConventions ildasm_conventions;
