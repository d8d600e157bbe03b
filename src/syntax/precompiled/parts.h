/* What names.c offers to the other files of this folder. */
#pragma once

#include "format/r2r/parts.h"
#include "syntax/precompiled/names.h"

void r2r_name_type(R2rImage *image, Buffer *text, Cursor *signature, R2rScope scope);
void r2r_name_member(R2rImage *image, Buffer *text, const R2rMember *member, R2rNameStyle style);

/* Appends the same for a MethodDef and for a MemberRef to it, and differs for any other method. */
void r2r_name_for_matching(Buffer *text, const Metadata *metadata, Token method);
