/* Putting an assembly, and the files that go with it, on the disk. */
#pragma once

#include "text/asm/link/linker.h"

/* The assembly and its PDB are both replaced, or neither is. They may be the two that the product
 * was made from. */
MUST_CHECK bool product_save_as(const Product *product, const char *path, Error *error);

/* Writes both where the linker's options say, with a runtimeconfig.json if it needs one. */
MUST_CHECK bool product_save(const Product *product, Linker *linker, Error *error);
