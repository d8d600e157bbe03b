/* Source-level names of types, methods and variables, recovered from the names that compilers
 * generate. Nested types are joined by dots, and generic types lose their arity suffix (`1). */
#pragma once

#include "base/buffer.h"
#include "format/metadata/reader.h"

/* A TypeDef row's name, without its namespace or the types around it. */
Span name_of_type_alone(const Metadata *metadata, uint32_t type);

/* The source's name for a C# `file` type; empty for any other name. */
Span name_of_file_type(Span name);

/* Appends `Namespace.Outer.Inner` for a TypeDef row. */
void name_type(Buffer *text, const Metadata *metadata, uint32_t type);

/* As name_of_type_alone and name_type, for a TypeDef or TypeRef token. */
Span name_of_token_alone(const Metadata *metadata, Token type);
void name_type_token(Buffer *text, const Metadata *metadata, Token type);

/* The TypeDef or TypeRef that declares the callee; or zero. */
Token type_of_callee(const Metadata *metadata, Token callee);

Span name_of_callee_alone(const Metadata *metadata, Token callee);

/* The name of the field that a Field or MemberRef token names. */
Span name_of_field_alone(const Metadata *metadata, Token field);

/* Whether the token is a field of this name in this TypeDef row, or in an instance of that type. */
bool token_names_field(const Metadata *metadata, Token token, uint32_t type, Span name);

/* Appends `Namespace.Type.Method` for a call's operand, without any type arguments. */
void name_callee(Buffer *text, const Metadata *metadata, Token callee);

/* Appends `Namespace.Type.Method` for a MethodDef row, from the names in the metadata. */
void name_method(Buffer *text, const Metadata *metadata, uint32_t method);

/* The same, but a local function is `Type.Method.Function` and a lambda `Type.Method.<lambda>`. */
void name_method_as_written(Buffer *text, const Metadata *metadata, uint32_t method);

/* Type arguments as text: first the declaring type's, then the method's. */
typedef struct SpelledArguments {
    const Span *items;
    size_t count;
} SpelledArguments;

/* As name_type_token, with type arguments: `Space.Outer<char>.Inner<int>`. With `brief`, it leaves
 * out the namespace, and the types around it that have no type arguments. */
void name_type_instance(Buffer *text, const Metadata *metadata, Token type,
                        SpelledArguments arguments, bool brief);

/* As name_method or name_method_as_written, with type arguments: `Pair<int>.Put<string>`. */
void name_method_instance(Buffer *text, const Metadata *metadata, uint32_t method, bool as_written,
                          SpelledArguments arguments);

/* The method that holds C#'s top-level statements. */
#define TOP_LEVEL_METHOD "<Main>$"

/* A method's name in source. `host` is the method that the user declared. `inner` is empty,
 * `<lambda>`, or the name of a local function within it. */
typedef struct MethodName {
    Span host, inner;
} MethodName;

MethodName name_of_method_in_source(Span name);

/* Appends a name that the user typed, without type arguments and with `::`, `/` and `+` as dots. */
void name_normalize(Buffer *text, Span typed);

/* Whether `tail` is the whole name, or all that follows one of its dots. */
bool name_has_tail(Span name, Span tail);

/* Whether a TypeDef row is a compiler-generated closure or state machine. */
bool type_holds_variables(const Metadata *metadata, uint32_t type);

/* Whether a TypeDef row is a closure for a part of an F# computation expression. */
bool type_is_computation_part(const Metadata *metadata, uint32_t type);

/* Appends `Module.function` for a method of an F# closure, and then `.<lambda>` unless the closure
 * implements a computation expression or a sequence. Fails if the method is not in an F#
 * closure. */
MUST_CHECK bool name_fsharp_closure(Buffer *text, const Metadata *metadata, uint32_t method);

typedef enum NameRole {
    NAME_PLAIN,
    NAME_HOISTED,  /* A local that a state machine keeps in a field. */
    NAME_THIS,     /* The `this` that a closure or a state machine has captured. */
    NAME_CLOSURE,  /* Refers to a closure object, which holds captured variables. */
    NAME_INTERNAL, /* A compiler temporary, with no name in the source. */
} NameRole;

typedef struct SourceName {
    NameRole role;
    Span name;
    bool is_hoisted; /* Kept in a state machine's field: a local, or the closure of some locals. */
    uint32_t scope;  /* If hoisted, the index in the PDB's record of hoisted local scopes. */
} SourceName;

/* What the name of a field or a local stands for. A backing field stands for its property. */
SourceName name_in_source(Span name);

/* As `<size>P` does for a C# primary constructor. */
bool name_keeps_primary_parameter(Span field);
