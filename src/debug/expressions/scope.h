/* What names mean where an expression is evaluated: variables, members of the types around the
 * method, and the types that its namespace and its imports make known. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/variables.h"
#include "format/pdb/imports.h"

typedef struct NameScope {
    const Context *context;
    DebugModule *module; /* Null where there is neither a frame nor an object. */
    Variables variables;
    Value self;          /* Unavailable if there is no `this`. */
    KnownGuid language;  /* Of the frame's source. */
    bool ignores_case;   /* As VB does. */
    bool looks_further;  /* A type may be in any assembly that the module was compiled against. */
    Types enclosing;     /* The method's type and those around it, and then `using static` ones. */
    VECTOR(Span) spaces; /* The namespaces to look in, the innermost first. */
    VECTOR(ImportEntry) aliases;
} NameScope;

void scope_init(NameScope *scope, const Context *context);
void scope_deinit(NameScope *scope);

/* Also `this`, `$exception`, `$return`, and a local by its number, as in V_0. */
MUST_CHECK bool scope_find_variable(const NameScope *scope, Span name, Value *value);

/* Whether the source has `dynamic` in the type of a variable, or in that of a member's value. */
bool scope_is_dynamic(const NameScope *scope, Span name);
bool member_is_dynamic(const Member *member);

/* Whether the compiler would let the code here use the member. An expression may use any, but where
 * there is a choice, those that the compiler sees come first. */
bool scope_can_access(const NameScope *scope, const Member *member);

/* Where case is ignored and the type has such a member, gives the name that member's case. */
bool scope_respell_member(const NameScope *scope, const Type *type, Span *name);

/* These return null if there is no such type. scope_find_type also knows keywords and type
 * parameters. */
const Type *scope_find_type(const NameScope *scope, Span name, TypeList arguments);
const Type *scope_find_type_in(const NameScope *scope, Span space, Span name, TypeList arguments);
const Type *scope_find_nested_type(const NameScope *scope, const Type *outer, Span name,
                                   TypeList arguments);

/* The namespace that a name is an alias for; or else the name. */
Span scope_namespace(const NameScope *scope, Span name);

/* The rest is in imports.c. */

/* Has the program load the assembly with this type, and returns whether it has. */
bool scope_load_type(const NameScope *scope, Span space, Span name);

/* Appends the extension methods of this name that are imported. scope_find_all_extensions first
 * loads the assemblies that have any, and takes System.Linq for imported. */
void scope_find_extensions(const NameScope *scope, Span name, Members *methods);
void scope_find_all_extensions(const NameScope *scope, Span name, Members *methods);

/* Appends all static methods of this name in the imported classes of extensions. */
void scope_find_in_extension_classes(const NameScope *scope, Span name, Members *methods);
