/* Plans how methods of one build of a program, the donor, replace those of another, the base.
 *
 * Compilers make closures, state machines and static fields for a method, and make them differently
 * when they optimise. Such a member is *bound*: it and all its users must come from one build. So a
 * graft takes the methods that are asked for, the members bound to them, and whatever the base
 * lacks of what those use. Everything else stays the base's. */
#pragma once

#include "analysis/graft/members.h"

/* Puts a member of the donor in the place of one of the base. Either is zero for an edit that only
 * adds or removes. A type goes with all that is in it. */
typedef struct GraftEdit {
    Token base, donor;
    Token owner; /* In the base. Zero for an outermost type. */
} GraftEdit;

/* A zeroed one is empty. */
typedef struct Graft {
    VECTOR(GraftEdit) edits;
    VECTOR(uint32_t) donor_methods; /* The rows of all that are taken, alone or in a type. */
} Graft;

void graft_plan(Graft *graft, const Members *members, const MemberList *wanted);
void graft_deinit(Graft *graft);
