/* The files that come of a linked program. */
#pragma once

#include "format/pe/strong_name.h"
#include "text/asm/link/linker.h"

/* Errors that have a place in the text go to the linker's diagnostics instead, and are no failure
 * here. */
MUST_CHECK bool product_build(Product *product, Linker *linker, const StrongNameKey *key,
                              Error *error);
