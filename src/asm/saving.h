/* Putting an assembly, and the files that go with it, on the disk. */
#pragma once

#include "asm/linker.h"

/* Each file is renamed into place only when all have been written. */
MUST_CHECK bool product_save(const Product *product, Linker *linker, Error *error);
