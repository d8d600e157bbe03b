/* The nearest spelling of a reference that does not resolve. Each function appends it as ILAsm, or
 * nothing if no name is near enough, or if earlier ones have taken all the effort that there is. */
#pragma once

#include "analysis/check/checker.h"

/* For an AssemblyRef token. */
void suggest_scope(Checker *checker, Token scope, Buffer *text);

/* For a TypeRef row whose scope resolves. It may be the same name in another assembly. */
void suggest_type(Checker *checker, uint32_t type, Buffer *text);

/* For a MemberRef token that was sought in `owner`. */
void suggest_member(Checker *checker, Token member, Resolved owner, Buffer *text);
