#include "syntax/conventions.h"

#include "syntax/literal.h"

const TextConventions ilk_conventions = {
    .literals = {.string = spell_string,
                 .float_operand = spell_float,
                 .float_constant = spell_float},
    .lists_bundles = true,
    .how_to_skip_pdb = "use --no-lines",
};
