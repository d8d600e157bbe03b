/* The types, fields and methods of two builds of one program, paired by name and signature, and
 * which of them uses which. */
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "format/metadata/module.h"
#include "format/pdb/pdb.h"

typedef enum Build {
    BUILD_BASE,  /* The build that is being changed. */
    BUILD_DONOR, /* The build that members are taken from. */
    BUILD_COUNT,
} Build;

typedef VECTOR(struct GraftMember *) MemberList;

/* A type, a field or a method. */
typedef struct GraftMember {
    Table table;
    Span name;
    Token tokens[BUILD_COUNT]; /* Zero in a build that lacks it. */
    struct GraftMember *owner; /* Null for an outermost type. */
    MemberList parts;          /* The fields, methods and nested types of a type. */

    /* For a method: the PDBs show that both builds compiled it from the same source text. */
    bool has_same_source;

    /* The members that this one refers to in each build, and those that refer to it in either. */
    MemberList uses[BUILD_COUNT], users;
} GraftMember;

static inline bool member_is_paired(const GraftMember *member)
{
    return member->tokens[BUILD_BASE] && member->tokens[BUILD_DONOR];
}

/* A zeroed GraftMembers can be released. It borrows the modules. */
typedef struct GraftMembers {
    const Module *modules[BUILD_COUNT];
    Map by_key, by_token[BUILD_COUNT];
    MemberList all; /* Each comes after its owner. */
    Arena arena;
} GraftMembers;

/* The modules' metadata must have been validated. */
MUST_CHECK bool members_init(GraftMembers *members, const Module *base, const Module *donor,
                             Error *error);
void members_deinit(GraftMembers *members);

/* Sets `has_same_source`. A build without a PDB leaves it false for every method. */
MUST_CHECK bool members_compare_sources(GraftMembers *members, const Pdb *base, const Pdb *donor,
                                        Error *error);

/* The member for a TypeDef, Field or MethodDef token; null for any other token. */
static inline GraftMember *members_find(const GraftMembers *members, Build build, Token definition)
{
    return map_get_pointer(&members->by_token[build], MAP_KEY(definition));
}
