/* Putting an assembly, and the files that go with it, on the disk. */
#pragma once

#include "text/asm/link/linker.h"

/* The assembly and its PDB are both replaced, or neither is. They may be the product's own
 * inputs. */
MUST_CHECK bool product_save_as(const Product *product, const char *path, Error *error);

/* Writes the assembly and its PDB to the options' output, with a runtimeconfig.json if needed. */
MUST_CHECK bool product_save(const Product *product, Linker *linker, DiagnosticSink diagnostics,
                             Error *error);
