/* Signature blobs (ECMA-335 II.23.2). They are read in place, with a cursor. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "format/metadata/schema.h"

typedef enum ElementType {
    ELEMENT_END = 0x00,
    ELEMENT_VOID = 0x01,
    ELEMENT_BOOLEAN = 0x02,
    ELEMENT_CHAR = 0x03,
    ELEMENT_I1 = 0x04,
    ELEMENT_U1 = 0x05,
    ELEMENT_I2 = 0x06,
    ELEMENT_U2 = 0x07,
    ELEMENT_I4 = 0x08,
    ELEMENT_U4 = 0x09,
    ELEMENT_I8 = 0x0A,
    ELEMENT_U8 = 0x0B,
    ELEMENT_R4 = 0x0C,
    ELEMENT_R8 = 0x0D,
    ELEMENT_STRING = 0x0E,
    ELEMENT_POINTER = 0x0F,
    ELEMENT_BY_REF = 0x10,
    ELEMENT_VALUE_TYPE = 0x11,
    ELEMENT_CLASS = 0x12,
    ELEMENT_TYPE_VARIABLE = 0x13,
    ELEMENT_ARRAY = 0x14,
    ELEMENT_GENERIC_INSTANCE = 0x15,
    ELEMENT_TYPED_BY_REF = 0x16,
    ELEMENT_I = 0x18,
    ELEMENT_U = 0x19,
    ELEMENT_FUNCTION_POINTER = 0x1B,
    ELEMENT_OBJECT = 0x1C,
    ELEMENT_VECTOR = 0x1D,
    ELEMENT_METHOD_VARIABLE = 0x1E,
    ELEMENT_REQUIRED_MODIFIER = 0x1F,
    ELEMENT_OPTIONAL_MODIFIER = 0x20,
    ELEMENT_SENTINEL = 0x41,
    ELEMENT_PINNED = 0x45,
} ElementType;

/* A signature's first byte: a kind, and flags. */
enum {
    SIGNATURE_DEFAULT = 0x0,
    SIGNATURE_VARARG = 0x5,
    SIGNATURE_FIELD = 0x6,
    SIGNATURE_LOCALS = 0x7,
    SIGNATURE_PROPERTY = 0x8,
    SIGNATURE_UNMANAGED = 0x9,
    SIGNATURE_INSTANTIATION = 0xA,
    SIGNATURE_KIND_MASK = 0xF,
    SIGNATURE_GENERIC = 0x10,
    SIGNATURE_HAS_THIS = 0x20,
    SIGNATURE_EXPLICIT_THIS = 0x40,
};

/* The limit on the nesting of types, in signatures and in text. It prevents stack overflow. */
enum {
    SIGNATURE_MAX_DEPTH = 256
};

/* Whether there is a `this` before the parameters that the signature lists. */
static inline bool convention_implies_this(unsigned convention)
{
    return (convention & (SIGNATURE_HAS_THIS | SIGNATURE_EXPLICIT_THIS)) == SIGNATURE_HAS_THIS;
}

static inline bool signature_is_field(Span signature)
{
    return (span_at(signature, 0) & SIGNATURE_KIND_MASK) == SIGNATURE_FIELD;
}

/* What precedes the return type of a method or a property. */
typedef struct MethodHead {
    uint8_t convention;
    uint32_t generic_count;
    uint32_t parameter_count;
} MethodHead;

MethodHead signature_method_head(Cursor *signature);

static inline Token signature_type_token(Cursor *signature)
{
    return coded_index_decode(CODED_TYPE_DEF_OR_REF, cursor_compressed(signature));
}

/* Passes over one type with its modifiers, and returns its bytes. */
Span signature_skip_type(Cursor *signature);

void signature_skip_modifiers(Cursor *signature);

typedef struct TokenVisitor {
    void (*visit)(void *context, Token type, Span encoded);
    void *context;
} TokenVisitor;

/* Visits each token in a signature of any kind, up to the first fault. `is_type` is for the
 * signature of a TypeSpec, which has no first byte that tells its kind. */
void signature_visit_tokens(Span bytes, bool is_type, const TokenVisitor *visitor);

/* The size of a bool, a char or a number of fixed width; zero for any other type. */
unsigned element_size(ElementType type);

/* The name in namespace System of a built-in element type, such as "Int32"; or null. */
const char *element_type_name(ElementType type);

/* What a call takes from the evaluation stack, `this` included, and whether it leaves a value. */
typedef struct CallShape {
    uint32_t arguments;
    bool has_this;
    bool returns;
} CallShape;

CallShape signature_call_shape(Span signature);

/* Writes a vararg call site's signature without its variable arguments, which gives the signature
 * of the method's definition. `fixed` must be empty. */
void signature_fixed_part(Span call_site, Buffer *fixed);
