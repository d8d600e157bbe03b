/* Names for the methods and addresses of a ReadyToRun image. */
#pragma once

#include "format/r2r/r2r.h"

/* Names are safe to print. A type or member of an assembly that is not found is shown as its
 * token. */
typedef enum R2rNameStyle {
    R2R_BARE_NAME,  /* `Space.Box.Put` */
    R2R_SHORT_NAME, /* `Space.Box<int32>.Put` */
    R2R_FULL_NAME,  /* `Space.Box<int32>.Put(T)` */
} R2rNameStyle;

void r2r_name_method(R2rImage *image, Buffer *text, R2rMethod method, R2rNameStyle style);
void r2r_name_code(R2rImage *image, Buffer *text, const R2rCode *code, R2rNameStyle style);

/* Appends the name of what lies at an address: a method, or the target of an import cell or its
 * thunk, as in `Program.Add`, `new Box<string>`, `"text"` or `helper Throw`. False if it is
 * unknown. */
bool r2r_name_address(R2rImage *image, Buffer *text, uint32_t rva);
