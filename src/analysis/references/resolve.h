/* Resolves references to definitions, by the rules of the runtime's loader. */
#pragma once

#include "analysis/references/references.h"

/* A row of the TypeDef, Field or MethodDef table. All zero if nothing was found. */
typedef struct Resolved {
    const Metadata *metadata;
    uint32_t row;
} Resolved;

enum {
    DEEPEST_BASE = 256 /* Damaged metadata can derive a type from itself. */
};

/* The module that a Module, ModuleRef, File or AssemblyRef token stands for; or null. */
const Metadata *resolve_scope(References *references, const Metadata *metadata, Token scope);

/* A TypeDef, a TypeRef (through forwarders), or the generic type of a TypeSpec. */
Resolved resolve_type(References *references, const Metadata *metadata, Token type);

/* A type that is not nested, and that `home` defines or forwards. `home` may be null. */
Resolved resolve_type_in(References *references, const Metadata *home, Span space, Span name);

/* If a TypeRef row is forwarded to an assembly that is not found, that assembly's name; else
 * empty. */
Span resolve_lost_forward(References *references, const Metadata *metadata, uint32_t type);

/* A type of the namespace System in the core library. */
Resolved resolve_core_type(References *references, const char *name);

/* The type in which the search for a MemberRef starts, given its parent. For an array that is
 * System.Array, which lacks the methods that the runtime makes up, such as Get. */
Resolved resolve_member_parent(References *references, const Metadata *metadata, Token parent);

/* Resolves a Field, MethodDef, MemberRef or MethodSpec by name and signature, in its type or a base
 * type. Once the work budget is spent, no MemberRef resolves. */
Resolved resolve_member(References *references, const Metadata *metadata, Token member);
