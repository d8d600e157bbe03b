/* What names.c offers to the other files of this folder. */
#pragma once

#include "format/r2r/parts.h"
#include "syntax/precompiled/names.h"

void r2r_name_type(R2rImage *image, Buffer *text, Cursor *signature, R2rScope scope);
void r2r_name_member(R2rImage *image, Buffer *text, const R2rMember *member, R2rNameStyle style);

/* Appends a key that is equal for a MethodDef and a MemberRef to it, and differs for other
 * methods. */
void r2r_name_for_matching(Buffer *text, const Metadata *metadata, Token method);
