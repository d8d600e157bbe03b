/* The ways in which another disassembler's text may differ from that of `ilk dis`. The disassembler
 * tests these settings, and never which dialect it is writing. */
#pragma once

#include "base/buffer.h"

/* Printers of literals, whose text assembles to the same bits. The float printers return false if
 * no decimal does. */
typedef struct LiteralStyle {
    void (*string)(Buffer *text, Span utf16);
    bool (*float_operand)(Buffer *text, uint64_t bits, unsigned size);
    bool (*float_constant)(Buffer *text, uint64_t bits, unsigned size);
    bool trims_64_bit_integers; /* 64-bit constants are printed without leading zeros. */
} LiteralStyle;

typedef struct TextConventions {
    LiteralStyle literals;

    /* Generic parameters in a member reference's signature are named as in the referring code. */
    bool names_generics_in_references;
    bool names_unnamed_parameters;
    bool spells_property_convention; /* As `callconv(8)`. */
    bool spells_types_in_attributes; /* As references to types, and not as quoted names. */

    /* The PDB is not read for the names of locals, unless the text has its lines too. */
    bool names_locals_only_with_lines;

    /* `.data` keeps the image's order, gaps and zeros, instead of being laid out anew. */
    bool copies_data_layout;

    /* Win32 resources go to App.res beside App.il, and not to the text's folder of files. */
    bool puts_res_beside_text;

    bool lists_bundles;          /* A single-file app gives a list of its files, not an error. */
    const char *how_to_skip_pdb; /* Advice for the user, such as "use --no-lines". */
} TextConventions;

extern const TextConventions ilk_conventions;

/* The conventions that give the text of Microsoft's disassembler, token for token. */
extern const TextConventions ildasm_conventions;
