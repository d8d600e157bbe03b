/* The nearest spelling of a reference that does not resolve. Each function appends it as ILAsm, or
 * nothing if no name is near enough. */
#pragma once

#include "metadata/resolve.h"
#include "syntax/speller.h"

/* For an AssemblyRef token. */
void suggest_scope(References *references, const Metadata *metadata, Token scope, Buffer *text);

/* For a TypeRef row whose scope resolves. It may be the same name in another assembly. */
void suggest_type(References *references, const Metadata *metadata, uint32_t type, Buffer *text);

/* For a MemberRef token of the speller's module, which was sought in `owner`. */
void suggest_member(References *references, Speller *speller, Token member, Resolved owner,
                    Buffer *text);
