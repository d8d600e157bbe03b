/* The encoding of the values of custom attributes (ECMA-335 II.23.3). Numbers and strings have the
 * codes of their element types. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

enum {
    SERIALISED_PROLOGUE = 1,
    SERIALISED_TYPE = 0x50,
    SERIALISED_OBJECT = 0x51,
    SERIALISED_FIELD = 0x53,
    SERIALISED_PROPERTY = 0x54,
    SERIALISED_ENUM = 0x55,
    SERIALISED_NULL = 0xFF,
};

/* A cursor at the first argument in an attribute's value. */
static inline Cursor serialised_arguments(Span value)
{
    return cursor_at(value, sizeof(uint16_t));
}

/* A null string reads as an empty one. */
static inline Span serialised_string(Cursor *value)
{
    if (cursor_peek(value) != SERIALISED_NULL)
        return cursor_counted(value);
    cursor_u8(value);
    return (Span){0};
}

typedef struct AssemblyIdentity {
    Span name, culture, key_token;
    uint16_t version[4];
} AssemblyIdentity;

/* Appends the assembly part of a qualified type name: ", Name, Version=…". `token_label` is the
 * label of the public key token, which tools spell differently. */
void serialise_assembly(Buffer *text, const AssemblyIdentity *assembly, const char *token_label);
