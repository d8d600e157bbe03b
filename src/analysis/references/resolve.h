/* From references to definitions, as the runtime's loader goes. */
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

/* The name of the assembly that a TypeRef row is forwarded to, if that is not found; else empty. */
Span resolve_lost_forward(References *references, const Metadata *metadata, uint32_t type);

/* A type of the namespace System in the core library. */
Resolved resolve_core_type(References *references, const char *name);

/* The type in which the search for a MemberRef starts, given its parent. For an array that is
 * System.Array, which lacks the methods that the runtime makes up, such as Get. */
Resolved resolve_member_parent(References *references, const Metadata *metadata, Token parent);

/* A Field, MethodDef, MemberRef or MethodSpec, by name and signature, in its type or a base. It
 * finds no MemberRef once the effort is spent. */
Resolved resolve_member(References *references, const Metadata *metadata, Token member);
