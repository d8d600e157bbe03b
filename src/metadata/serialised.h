/* The encoding of the values of custom attributes (ECMA-335 II.23.3). Numbers and strings have the
 * codes of their element types. */
#pragma once

#include "base/buffer.h"

enum {
    SERIALISED_PROLOGUE = 1,
    SERIALISED_TYPE = 0x50,
    SERIALISED_OBJECT = 0x51,
    SERIALISED_FIELD = 0x53,
    SERIALISED_PROPERTY = 0x54,
    SERIALISED_ENUM = 0x55,
    SERIALISED_NULL = 0xFF,
};

typedef struct AssemblyIdentity {
    Span name, culture, key_token;
    uint16_t version[4];
} AssemblyIdentity;

/* What follows a type's name: ", Name, Version=…". Tools differ in how they spell `token_label`. */
void serialise_assembly(Buffer *text, const AssemblyIdentity *assembly, const char *token_label);
