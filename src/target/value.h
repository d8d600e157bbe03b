/* The values in a stopped process. Reading and writing them runs none of the program's code. Every
 * function accepts null, and what cannot be read is unavailable. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/signature.h"
#include "target/handles.h"

typedef enum TargetShape {
    TARGET_UNAVAILABLE,
    TARGET_NULL,
    TARGET_PLAIN, /* A bool, a char, a number, an unmanaged pointer, or any struct. */
    TARGET_STRING,
    TARGET_ARRAY,
    TARGET_OBJECT,
} TargetShape;

enum {
    TARGET_SMALL_SIZE = 16
};

/* A value's content, once references, by-refs and boxes have been followed. */
typedef struct TargetContent {
    TargetShape shape;
    TargetType *type;
    uint32_t length; /* A string's UTF-16 units; an array's elements, over all dimensions. */
    uint8_t bytes[TARGET_SMALL_SIZE]; /* Of a plain value that fits, and zeros after it. */
} TargetContent;

TargetContent target_value_content(TargetValue *value);

/* The current address of the value's content, or zero. Any func-eval may move an object. */
uint64_t target_value_address(TargetValue *value);

/* target_variable_address gives the address of the variable itself, which for an object holds a
 * reference. target_content_address gives that of a struct's first byte, even within a box. Both
 * return zero if the value is not in memory. */
uint64_t target_variable_address(TargetValue *value);
uint64_t target_content_address(TargetValue *value);

/* Appends all the bytes of a plain value. */
MUST_CHECK bool target_value_bytes(TargetValue *value, Buffer *bytes);

/* The object at an address. The value keeps it from the garbage collector. */
TargetValue *target_object_at(Target *target, uint64_t address);

/* Appends the first `count` UTF-16 units, which must not exceed its length. */
void target_string_read(TargetValue *string, uint32_t count, Buffer *units);

enum {
    MOST_DIMENSIONS = 32
};

typedef struct ArrayShape {
    uint32_t rank;
    uint32_t sizes[MOST_DIMENSIONS];
    int32_t lower_bounds[MOST_DIMENSIONS];
} ArrayShape;

ArrayShape target_array_shape(TargetValue *array);

/* `position` counts from 0 through all dimensions, the last one fastest. */
TargetValue *target_array_element(TargetValue *array, uint32_t position);

/* The item that lies `index` items after the one to which a by-ref or a pointer leads. */
TargetValue *target_pointer_element(TargetValue *pointer, int64_t index);

/* The runtime knows only the first item of an inline array, so this copies a later one. For a
 * reference it returns the object. For anything else it returns null and fills in `content`. */
TargetValue *target_inline_element(TargetValue *first, uint32_t index, TargetContent *content);

/* `owner` is the type that declares the field: the object's own, or one of its bases. */
TargetValue *target_object_field(TargetValue *object, TargetModule *module, Token owner,
                                 Token field);

/* The frame, which may be null, says whose thread-static field is meant. */
TargetValue *target_static_field(Target *target, TargetType *owner, Token field,
                                 const TargetFrame *frame);

/* Overwrites a plain value, or the content of a box, with as many of the bytes as it has. */
MUST_CHECK bool target_value_write(TargetValue *value, Span bytes, Error *error);

/* Overwrites a plain value of any size with another of the same type. */
MUST_CHECK bool target_value_copy(TargetValue *value, TargetValue *source, Error *error);

/* Makes a variable refer to an object, or to null. */
MUST_CHECK bool target_value_refer(TargetValue *variable, TargetValue *object, Error *error);

/* Whether the value is a reference to an object, as one to a box is, and not the thing itself. */
bool target_value_is_reference(TargetValue *value);

/* Whether it is a by-ref that leads to no variable, as a `ref` local is until it is assigned. */
bool target_value_is_null_by_ref(TargetValue *value);

/* Keeps an object or a small plain value while the program runs. Gives null for anything else. */
TargetKeptValue *target_kept_create(TargetValue *value);
void target_kept_destroy(TargetKeptValue *kept);

/* Returns the kept object. For anything else, returns null and fills in `content`. */
TargetValue *target_kept_value(Target *target, const TargetKeptValue *kept, TargetContent *content);
