/* The types of the values on the evaluation stack (ECMA-335 III.1.1), for one module. */
#pragma once

#include "analysis/references/resolve.h"
#include "base/map.h"
#include "format/metadata/signature.h"

/* The order matters: an integer or a float widens to the later kinds of its group. */
typedef enum StackKind {
    STACK_INT32,
    STACK_NATIVE_INT, /* An unmanaged pointer too. */
    STACK_INT64,
    STACK_BY_REF,

    STACK_FLOAT32,
    STACK_FLOAT64,

    STACK_NULL,
    STACK_OBJECT,

    STACK_VALUE,    /* A struct that is not an enum. */
    STACK_VARIABLE, /* A generic parameter, which may stand for anything. */
    STACK_UNKNOWN,  /* Its type does not resolve, or its signature is damaged. */
} StackKind;

/* StackTypes are interned, so equal types have the same address. */
typedef struct StackType {
    StackKind kind;

    /* Uses the module's tokens, without modifiers. Small integers, unsigned integers and enums are
     * normalised to their stack type. Empty for a runtime handle whose type has no token in the
     * module. */
    Span signature;
    const char *handle_name; /* For such a handle, its type's name in namespace System. */
} StackType;

/* The intern table of one module's stack types. It owns them, and belongs to one thread. */
typedef struct StackTypes {
    const Metadata *metadata;
    References *references;
    Map by_signature, by_token;
    Arena arena;
} StackTypes;

void stack_types_deinit(StackTypes *types);

static inline Effort *stack_types_effort(const StackTypes *types)
{
    return references_effort(types->references);
}

/* What stands for !0… and !!0…: each is a count followed by that many types, or is empty. */
typedef struct TypeArguments {
    Span of_type, of_method;
    Effort *effort; /* Optional. The budget for searching the two lists. */
} TypeArguments;

enum {
    LARGEST_INSTANTIATION = 1 << 20 /* In bytes. Each argument can be used many times. */
};

/* Appends the type at the cursor, without modifiers and with the arguments in place. */
void signature_instantiate(Buffer *type, Cursor *signature, const TypeArguments *arguments);

/* The signature of a TypeDef, TypeRef or TypeSpec token; empty if it does not resolve. */
Span stack_types_signature(StackTypes *types, Token type);

/* The type of `this` in a TypeDef's methods. A generic type is instantiated with its own
 * variables. */
Span stack_types_this(StackTypes *types, Token type);

/* The stack type that loading a variable of this type gives. */
const StackType *stack_type_of(StackTypes *types, Span signature);
const StackType *stack_type_of_element(StackTypes *types, ElementType element);

/* A by-ref to a type, or a vector of it. */
const StackType *stack_type_around(StackTypes *types, ElementType element, Span inner);

/* What `box` or a cast gives for a type. */
const StackType *stack_type_boxed(StackTypes *types, Span signature);

const StackType *stack_type_null(void);
const StackType *stack_type_handle(StackTypes *types, const char *name);

/* The TypeDef or TypeRef of a class or a value type, generic or not; or zero. */
Token signature_named_type(Span signature);

bool stack_type_is_ref_struct(const StackTypes *types, const StackType *type);

/* The type of a slot where two paths meet; null if the JIT cannot join them. */
const StackType *stack_type_join(StackTypes *types, const StackType *a, const StackType *b);
