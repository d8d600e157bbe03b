/* The values and types in a stopped process. Reading them runs none of the program's code. Every
 * function accepts null handles, and gives null for what it cannot read. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "clr/handles.h"
#include "metadata/signature.h"

typedef enum ValueKind {
    VALUE_UNAVAILABLE,
    VALUE_NULL,
    VALUE_SCALAR, /* A bool, a char, a number or an unmanaged pointer. */
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT, /* Of a class or a value type. */
} ValueKind;

/* What a value comes to, once references, by-refs and boxes have been followed. */
typedef struct ClrContent {
    ValueKind kind;
    ClrValue *handle;
    ClrType *type;       /* Of an array or an object. */
    ElementType element; /* Of a scalar, */
    uint64_t bits;       /* and its bits, extended with zeros. */
    uint32_t length;     /* A string's UTF-16 units; an array's elements, over all dimensions. */
} ClrContent;

ClrContent clr_value_content(ClrProcess *process, ClrValue *value);

/* Appends the first `count` UTF-16 units, which must not exceed its length. */
void clr_string_read(const ClrContent *string, uint32_t count, Buffer *units);

enum {
    MOST_DIMENSIONS = 32
};

typedef struct ArrayShape {
    uint32_t rank;
    uint32_t sizes[MOST_DIMENSIONS];
    int32_t lower_bounds[MOST_DIMENSIONS];
} ArrayShape;

ArrayShape clr_array_shape(const ClrContent *array);

/* `position` counts from 0 through all dimensions, the last one fastest. */
ClrValue *clr_array_element(ClrProcess *process, const ClrContent *array, uint32_t position);

/* `owner` is the type that declares the field: the object's own, or one of its bases. */
ClrValue *clr_object_field(ClrProcess *process, const ClrContent *object, ClrType *owner,
                           Token field);

/* The frame says whose thread-static field is meant. */
ClrValue *clr_static_field(ClrProcess *process, ClrModule *module, Token type, Token field,
                           ClrFrame *frame);

typedef struct ClrTypeInfo {
    ElementType element;
    ClrModule *module; /* Of a class or a value type, */
    Token definition;  /* with its TypeDef. */
    uint32_t rank;     /* Of an array. */
} ClrTypeInfo;

ClrTypeInfo clr_type_info(ClrType *type);
ClrType *clr_type_base(ClrProcess *process, ClrType *type);

/* Appends the generic arguments; or the one type that an array holds or a pointer leads to. */
typedef VECTOR(ClrType *) ClrTypes;
void clr_type_arguments(ClrProcess *process, ClrType *type, ClrTypes *arguments);
