/* The definitions of types in the program's modules, and how types are related. An assembly that
 * the program has not loaded yet is read from its file. Results last until the program runs
 * again. */
#pragma once

#include "debug/session/session.h"
#include "debug/values/type.h"

/* All zero for a type that has no definition, or whose module is not found. */
typedef struct Definition {
    DebugModule *module;
    const Metadata *metadata;
    uint32_t row;
} Definition;

static inline Token definition_token(Definition definition)
{
    return token_make(TABLE_TYPE_DEF, definition.row);
}

/* Finds a top-level type. Prefers one in `near`, which may be null, then a public one, then any. */
Definition definition_find(Session *session, DebugModule *near, Span space, Span name);
Definition definition_in_core(Session *session, const char *space, const char *name);
Definition definition_nested(Definition outer, Span name);
uint32_t definition_arity(Definition definition);

/* For an array, gives the definition of System.Array. */
Definition type_definition(Session *session, const Type *type);
const Type *type_of_definition(Session *session, Definition definition, TypeList arguments);

/* A type of the core library that is not generic; or null. */
const Type *type_core(Session *session, const char *space, const char *name);

const Type *type_from_runtime(Session *session, TargetType *type);
TargetType *type_to_runtime(Session *session, const Type *type);

const Type *type_base(Session *session, const Type *type);

enum {
    DEEPEST_INHERITANCE = 256 /* Damaged metadata can derive a type from itself. */
};

#define TYPE_AND_BASES(each, session, type)                                               \
    for (unsigned each##_depth = 1; each##_depth; each##_depth = 0)                       \
        for (const Type *(each) = (type); (each) && each##_depth++ < DEEPEST_INHERITANCE; \
             (each) = type_base(session, each))

typedef VECTOR(const Type *) Types;

/* Appends the type itself, its bases, and then all its interfaces. */
void type_ancestors(Session *session, const Type *type, Types *ancestors);

/* Whether an object of `type` is also an instance of `other`. */
bool type_is_a(Session *session, const Type *type, const Type *other);

/* The type itself or the base that has this name; or null. */
const Type *type_find_base(Session *session, const Type *type, const char *space, const char *name);

bool type_is_interface(Session *session, const Type *type);
bool type_is_by_ref_like(Session *session, const Type *type);

/* ELEMENT_END unless the type is an enum. */
ElementType type_enum_element(Session *session, const Type *type);
