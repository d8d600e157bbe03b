/* Matches the methods of a ReadyToRun image with their definitions. A method from another assembly
 * is matched by its name and its signature's text, since the image's tokens mean nothing there. */
#pragma once

#include "format/r2r/r2r.h"

/* The name of the assembly that defines a method. */
Span r2r_method_assembly(R2rImage *image, R2rMethod method);

/* The method's MethodDef row in `metadata`; or zero if another assembly defines it. */
uint32_t r2r_method_row(R2rImage *image, R2rMethod method, const Metadata *metadata);

/* Whether `method` is this MethodDef row of `metadata`, which may be any assembly's. */
bool r2r_method_is(R2rImage *image, R2rMethod method, const Metadata *metadata, uint32_t row);

/* Appends the code of a MethodDef row of any assembly. A generic has one entry per
 * instantiation. */
void r2r_codes_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rCodes *codes);

/* Appends the pairs whose inlinee is a MethodDef row of any assembly. */
void r2r_inlinings_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rInlinings *found);
