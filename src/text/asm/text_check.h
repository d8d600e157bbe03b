/* Checking what was assembled, with each finding at its line of the text. */
#pragma once

#include "text/asm/link/product.h"

MUST_CHECK bool check_product(const Product *product, const Linker *linker, CheckReport *report,
                              Error *error);
