/* What the text refers to, by name, before any row has a number.
 *
 * Each thread has a pool in which equal references are one object, so the linker resolves each only
 * once. A signature here is a blob of ECMA-335 with references embedded where the tokens will go.
 */
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "format/metadata/signature.h"
#include "text/asm/diagnostics.h"

typedef enum ReferenceKind {
    REFERENCE_ASSEMBLY,  /* name */
    REFERENCE_MODULE,    /* name */
    REFERENCE_CORE,      /* The assembly that defines System.Object; parent: what the text said. */
    REFERENCE_NO_SCOPE,  /* `[*]` */
    REFERENCE_TYPE,      /* name, and as parent any of the above or the enclosing type */
    REFERENCE_TYPE_SPEC, /* signature */
    REFERENCE_FIELD,     /* name, signature, and a parent unless it is global */
    REFERENCE_METHOD,    /* as for a field */
    REFERENCE_VARARG_CALL, /* as for a field; `...` is among the parameters */
    REFERENCE_METHOD_SPEC, /* parent, signature */
    REFERENCE_SIGNATURE,   /* signature */
    REFERENCE_STRING,      /* name, in UTF-16 */
    REFERENCE_TOKEN,       /* name: the token's four bytes */
} ReferenceKind;

typedef struct Reference {
    ReferenceKind kind;
    Token token; /* Zero until the linker has resolved it. */
    struct Reference *parent;
    Span name, signature;
    CallShape
        /* A method's stack effect. It follows from the signature, so interning ignores it. */
        call;
    bool is_attribute_constructor;
    TextPlace place; /* Where this thread first saw the reference. */
} Reference;

/* A zeroed pool is ready. */
typedef struct ReferencePool {
    /* Classes and their scopes are few, and are sought far more often than the rest. In a map of
     * their own they stay in the processor's cache. */
    Map classes, others;
    VECTOR(const Reference *) attribute_constructors; /* Each once. */
    Buffer key;
} ReferencePool;

void reference_pool_deinit(ReferencePool *pool);

/* The pool's own copy of `wanted`. */
Reference *reference_intern(ReferencePool *pool, Reference wanted);

/* Records that a reference of this pool is the constructor of an attribute. */
void reference_note_attribute(ReferencePool *pool, Reference *constructor);

/* These put a part into a signature, before the byte at `offset`. */
void signature_insert_byte(Buffer *signature, size_t offset, uint8_t byte);
void signature_insert_number(Buffer *signature, size_t offset, uint32_t number);
void signature_insert_reference(Buffer *signature, size_t offset, const Reference *type);

void signature_add_bytes(Buffer *signature, Span bytes);

static inline void signature_add_number(Buffer *signature, uint32_t number)
{
    signature_insert_number(signature, signature->size, number);
}

static inline void signature_add_reference(Buffer *signature, const Reference *type)
{
    signature_insert_reference(signature, signature->size, type);
}

/* Moves the plain bytes at the start of `signature` to `blob`. Returns the reference that follows
 * them, which is removed too, or null at the end. */
Reference *signature_take(Span *signature, Buffer *blob);
