/* "Did you mean" suggestions for unresolved references. Each function appends the nearest match as
 * ILAsm, or nothing if no name is near enough or the budget for suggestions is spent. */
#pragma once

#include "analysis/check/checker.h"

/* For an AssemblyRef token. */
void suggest_scope(Checker *checker, Token scope, Buffer *text);

/* For a TypeRef row whose scope resolves. It may be the same name in another assembly. */
void suggest_type(Checker *checker, uint32_t type, Buffer *text);

/* For a MemberRef token that was sought in `owner`. */
void suggest_member(Checker *checker, Token member, Resolved owner, Buffer *text);
