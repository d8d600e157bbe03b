/* The values in a stopped process. Reading and writing them runs none of the program's code. Every
 * function accepts null, and what cannot be read is unavailable. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/signature.h"
#include "target/cordebug/handles.h"

typedef enum ClrShape {
    CLR_UNAVAILABLE,
    CLR_NULL,
    CLR_PLAIN, /* A bool, a char, a number, an unmanaged pointer, or any struct. */
    CLR_STRING,
    CLR_ARRAY,
    CLR_OBJECT,
} ClrShape;

enum {
    CLR_SMALL_SIZE = 16
};

/* What a value comes to, once references, by-refs and boxes have been followed. */
typedef struct ClrContent {
    ClrShape shape;
    ClrType *type;
    uint32_t length; /* A string's UTF-16 units; an array's elements, over all dimensions. */
    uint8_t bytes[CLR_SMALL_SIZE]; /* Of a plain value that fits, and zeros after it. */
} ClrContent;

ClrContent clr_value_content(ClrValue *value);

/* Where that content is now, or zero. Any call of the program's code may move an object. */
uint64_t clr_value_address(ClrValue *value);

/* The address of the variable itself, which for an object holds a reference; and that of a struct's
 * first byte, even within a box. Zero if it is not in memory. */
uint64_t clr_variable_address(ClrValue *value);
uint64_t clr_content_address(ClrValue *value);

/* Appends all the bytes of a plain value. */
MUST_CHECK bool clr_value_bytes(ClrValue *value, Buffer *bytes);

/* The object at an address. The value keeps it from the garbage collector. */
ClrValue *clr_object_at(ClrProcess *process, uint64_t address);

/* Appends the first `count` UTF-16 units, which must not exceed its length. */
void clr_string_read(ClrValue *string, uint32_t count, Buffer *units);

enum {
    MOST_DIMENSIONS = 32
};

typedef struct ArrayShape {
    uint32_t rank;
    uint32_t sizes[MOST_DIMENSIONS];
    int32_t lower_bounds[MOST_DIMENSIONS];
} ArrayShape;

ArrayShape clr_array_shape(ClrValue *array);

/* `position` counts from 0 through all dimensions, the last one fastest. */
ClrValue *clr_array_element(ClrValue *array, uint32_t position);

/* The item that lies `index` items after the one to which a by-ref or a pointer leads. */
ClrValue *clr_pointer_element(ClrValue *pointer, int64_t index);

/* The runtime knows only the first item of an inline array, so this copies a later one. It gives
 * the object that the item refers to; or for anything else null, and its content. */
ClrValue *clr_inline_element(ClrValue *first, uint32_t index, ClrContent *content);

/* `owner` is the type that declares the field: the object's own, or one of its bases. */
ClrValue *clr_object_field(ClrValue *object, ClrModule *module, Token owner, Token field);

/* The frame, which may be null, says whose thread-static field is meant. */
ClrValue *clr_static_field(ClrProcess *process, ClrType *owner, Token field, const ClrFrame *frame);

/* Overwrites a plain value, or the content of a box, with as many of the bytes as it has. */
MUST_CHECK bool clr_value_write(ClrValue *value, const uint8_t bytes[CLR_SMALL_SIZE], Error *error);

/* The same from a plain value of its type, of any size. */
MUST_CHECK bool clr_value_copy(ClrValue *value, ClrValue *source, Error *error);

/* Makes a variable refer to an object, or to null. */
MUST_CHECK bool clr_value_refer(ClrValue *variable, ClrValue *object, Error *error);

/* Whether the value is a reference to an object, as one to a box is, and not the thing itself. */
bool clr_value_is_reference(ClrValue *value);

/* Whether it is a by-ref that leads to no variable, as a `ref` local is until it is assigned. */
bool clr_value_is_null_by_ref(ClrValue *value);

/* Keeps an object or a small plain value while the program runs. Gives null for anything else. */
ClrKept *clr_kept_create(ClrValue *value);
void clr_kept_destroy(ClrKept *kept);

/* Gives the object; or for anything else null, and its content. */
ClrValue *clr_kept_value(ClrProcess *process, const ClrKept *kept, ClrContent *content);
