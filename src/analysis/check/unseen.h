/* An "unseen" reference does not resolve here but may be valid, because its target is in something
 * that this machine lacks. It is not a finding. Each function takes a reference that failed to
 * resolve, and records any missing framework in the checker's report. */
#pragma once

#include "analysis/check/checker.h"

/* An assembly that is not found, or is found in too old a version. */
bool is_unseen_scope(Checker *checker, Token scope);

/* A TypeRef that is not in its scope. */
bool is_unseen_type(Checker *checker, Token type);

/* A MemberRef that is not in `owner` or its bases. */
bool is_unseen_member(Checker *checker, Token member, Resolved owner);
