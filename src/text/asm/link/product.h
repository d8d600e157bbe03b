/* Builds the image and the PDB of a linked program. */
#pragma once

#include "format/pe/strong_name.h"
#include "text/asm/link/linker.h"

/* Errors that have a place in the text go to the linker's diagnostics, and do not make this
 * fail. */
MUST_CHECK bool product_build(Product *product, Linker *linker, const StrongNameKey *key,
                              Error *error);
