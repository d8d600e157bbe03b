/* Which definition a method of a ReadyToRun image is. A method from another assembly is matched by
 * its name and the spelling of its signature, since its tokens mean nothing in that assembly. */
#pragma once

#include "format/r2r/r2r.h"

/* The name of the assembly that defines a method. */
Span r2r_method_assembly(R2rImage *image, R2rMethod method);

/* Its MethodDef row in `metadata`; or zero if that is not the assembly which defines it. */
uint32_t r2r_method_row(R2rImage *image, R2rMethod method, const Metadata *metadata);

/* Whether it is this MethodDef row of `metadata`, which may be any assembly's. */
bool r2r_method_is(R2rImage *image, R2rMethod method, const Metadata *metadata, uint32_t row);

/* Appends the code of a MethodDef row of any assembly: one, or one for each instantiation. */
void r2r_codes_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rCodes *codes);

/* Appends the pairs whose inlinee is a MethodDef row of any assembly. */
void r2r_inlinings_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rInlinings *found);
