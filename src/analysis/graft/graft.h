/* Plans a graft: methods of one build of a program, the donor, replace those of another, the base.
 *
 * Compilers generate closures, state machines and static fields for a method, and generate them
 * differently when they optimise. Such a member is *bound*: it and all its users must come from one
 * build. So a graft takes the requested methods, the members bound to them, and any members that
 * they use and the base lacks. Everything else comes from the base. */
#pragma once

#include "analysis/graft/members.h"

/* Replaces a member of the base with a member of the donor. `base` is zero to add, and `donor` is
 * zero to remove. A type is replaced with all of its members. */
typedef struct GraftEdit {
    Token base, donor;
    Token owner; /* In the base. Zero for an outermost type. */
} GraftEdit;

/* A zeroed Graft is empty. */
typedef struct Graft {
    VECTOR(GraftEdit) edits;
    /* The MethodDef rows taken from the donor, alone or with their type. */
    VECTOR(uint32_t) donor_methods;
} Graft;

void graft_plan(Graft *graft, const GraftMembers *members, const MemberList *wanted);
void graft_deinit(Graft *graft);
